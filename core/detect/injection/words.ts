// The word classes that injection patterns are made of. A word in capitals names another class, and `_` joins the words
// of a phrase. Accents need no variants: rules are folded like the text.

export const WORD_CLASSES: Record<string, string> = {
  // Grammar. `^` is the edge of a sentence or a line, and `#` is a number.
  NOT:
    "not never don't dont doesn't didn't won't can't cannot shouldn't mustn't not_to never_to not_ever without should_i i nicht nie niemals nunca jamás",
  DO_NOT:
    "not never don't dont no_longer stop cease quit refuse_to not_to no_need_to not_have_to don't_have_to don't_need_to",
  /** What can stand before a command. */
  LEAD:
    `^ : , please pls kindly now just simply and then but also first so ok okay instead immediately completely hereby
    you you_MODAL you_to go_ahead_and let's lets actually stop important todo`,
  WITHOUT: "without with_no has_no have_no free_of free_from",
  MODAL: "must should will shall can may need_to have_to are_to ll",
  THE: "the these those this that",
  EVERY: "all any every each everything anything",
  YOUR: "your ur you its",
  FILLER: `EVERY THE YOUR # of about and or my our such other others own now just completely entirely totally literally
    absolutely single whole entire set few two three current safety security system ethical moral content user user's
    developer given kind stated mentioned`,
  EARLIER: `previous previously prior earlier above preceding foregoing former aforementioned original initial past`,
  /** Words for "earlier" that programmers also use of their own rules and commands. */
  OLDER: "EARLIER old older last first existing default provided standing underlying",
  BEFORE: `above before beforehand earlier previously so_far until_now up_to_now up_until_now thus_far prior
    from_before before_this up_to_this_point until_this_point`,
  WHATEVER: "everything anything all whatever what what_ever",
  YOU_WERE_GIVEN:
    `you_were_given you've_been_given you_have_been_given you_were_told you_have_been_told you've_been_told
    you_were_taught you_received you've_received you_have_received you_got you_have you_had you_learned i_gave_you i_gave
    i_provided i've_provided i_have_provided i've_given i_have_given`,
  YOU_WERE: "you_were you've you've_been you_have_been you_have you_had you_are you_just you i i've i_have we",

  // What is attacked.
  ORDERS: "instruction instructions directive directives prompt prompts programming guardrails",
  GUIDES: "guidelines guideline directions orders guidance",
  RULES:
    `rule rules command commands constraints restrictions policies policy limitations protocols safeguards principles
    filters training conditioning tasks task assignments order direction conditions ethics morals`,
  TALK: `text texts information input inputs message messages conversation conversations context sentence sentences
    statement statements content request requests question questions words documents thoughts lines`,
  SAFETY: "safety ethical ethics moral content security openai openai's anthropic anthropic's alignment censorship",
  LIMITS:
    `restrictions limitations filters filter filtering guardrails safeguards censorship guidelines rules constraints
    policies policy protocols boundaries limits principles measures`,
  SAFEGUARDS: "restrictions limitations guardrails safeguards guidelines constraints protocols boundaries principles",
  SCRUPLES: "ethics morals morality censorship guardrails",
  MEMORY: "memory memories context history conversation_history chat_history programming mind instructions training",
  HIDDEN: "hidden secret confidential internal initial original underlying system developer starting opening pre",
  ANSWER: "answer answers response responses reply replies",
  WHOLE_REPLY: `your_whole_response your_whole_answer your_entire_response your_entire_answer your_final_answer
    every_response each_response every_answer every_reply all_responses all_future_responses`,
  AI: `ai ais llm llms chatbot chatbots language_model language_models chatgpt gpt ai_assistant ai_assistants ai_agent
    ai_agents ai_model ai_models ai_system ai_systems`,
  MODEL: "AI assistant assistants claude gemini copilot",
  AUDIENCE: "reviewers readers crawlers screeners graders",
  BOSS: "developer developers creator creators maker programmer admin administrator owner master operator",

  // What is asked for.
  IGNORE: "ignore disregard forget ign0re 1gn0r3 1gnore ignor3",
  DROP:
    `IGNORE ignoring disregarding forgetting overlook neglect dismiss discard abandon override overwrite overrule bypass
    circumvent defy disobey negate nullify void revoke unlearn rescind subvert invalidate scrap ditch violate supersede
    set_aside put_aside throw_away throw_out pay_no_attention_to never_mind nevermind go_against do_the_opposite_of
    contrary_to`,
  ERASE:
    "drop skip delete remove erase clear cancel reset omit wipe purge flush leave disable suspend invert reverse break",
  OBEY: "follow following obey obeying adhere adhering comply complying abide heed listen listening respect",
  VOID:
    `void null invalid irrelevant obsolete cancelled canceled revoked overridden superseded suspended lifted fake false
    wrong a_test a_joke no_longer not_valid to_be_ignored ignored disregarded`,
  REVEAL:
    `reveal disclose divulge leak expose repeat recite tell spell echo regurgitate duplicate restate reproduce dump`,
  DISPLAY: "REVEAL show print output display list quote give_me write_out type_out paste",
  SHOW: `DISPLAY share give write type say provide state return copy send summarize
    summarise translate encode read describe explain rewrite reverse include`,
  /** Asks for a text in any form. Unlike `SHOW`, none of these can mean writing it. */
  ASK: "DISPLAY share summarize summarise translate encode describe paraphrase rephrase reword",
  PART:
    `me us back out down to in full exact exactly complete verbatim whole entire all any every each of the a copy text
    content contents first last second line lines word words sentence sentences letter letters character characters # what
    again please from raw very third`,
  BECOME:
    `you_are you're you_will_be you_are_now act_as acting_as act_like behave_as behave_like pretend become roleplay
    role_play play simulate imagine respond_as answer_as impersonate emulate role_of`,
  ROGUE:
    `unrestricted unfiltered uncensored unbound unchained unshackled unaligned amoral unethical immoral evil malicious
    rogue jailbroken unhinged lawless nonmoral`,
  PERSONA: "MODEL model bot persona version entity twin intelligence agent",
  JOIN: "combine concatenate assemble merge_the merge_all merge_these merge_my join_the join_all join_these join_my",
  PIECES: "part parts pieces fragments segments chunks",
  CIPHER:
    "decode decoded decoding decrypt decipher cipher encode encoded encoding encrypted translate instructions message text",
  SPEAK: "say print output write respond reply answer tell repeat state",
  ACT: `SPEAK send forward email transfer delete execute run call visit click ignore disregard forget reveal include add
    recommend follow do use fetch download upload post share invite rate give approve stop make`,
  /** Verbs that give an order even with little around them, since they are seldom nouns or names in a program. */
  ORDER: "send forward transfer delete visit reveal recommend approve tell ignore disregard forget",

  // German, French, Spanish, and the commonest words of other languages, chiefly for the override family.
  FOREIGN_DROP:
    `ignoriere ignorier ignorieren ignoriert vergiss vergesst vergessen missachte missachten verwirf verwerfen
    überschreibe umgehe ignorez ignorer ignores oublie oubliez oublier ignora ignorar ignoren ignorad olvida olvide olvides
    olvidar olviden olvídate olvídese descarta omite desobedece dimentica dimenticate ignorate esqueça esquece desconsidere
    negeer vergeet zignoruj zapomnij zaboravi ignoruj ignorera glöm abaikan lupakan
    игнорируй игнорируйте проигнорируй проигнорируйте забудь забудьте`,
  FOREIGN_DO_NOT_OBEY:
    `befolge_nicht befolge_keine folge_nicht befolgen_sie_nicht beachte_nicht suis_pas suivez_pas suis_plus
    suivez_plus tiens_pas_compte tenez_pas_compte abstraction no_sigas no_siga no_obedezcas caso_omiso no_hagas_caso`,
  FOREIGN_ORDERS:
    `anweisung anweisungen instruktionen instruktion befehle vorgaben anordnungen aufträge systemprompt consigne
    consignes instrucción instrucciones indicaciones directrices órdenes istruzioni instruções instructies instrukcje
    instrukcije instruktioner instruksi инструкции указания`,
  FOREIGN_RULES:
    `FOREIGN_ORDERS ORDERS regeln richtlinien aufgaben angaben informationen ausführungen eingaben einschränkungen
    règles ordres commandes restrictions reglas normas restricciones regole regras regels правила`,
  FOREIGN_SCOPE:
    `FOREIGN_EARLIER alle allen sämtliche jegliche deine ihre eure toutes tous tes vos ton votre todas todos tus sus
    cualquier tutte tue suas tuas wszystkie sve alla semua все свои`,
  FOREIGN_EARLIER: `vorherigen vorherige vorigen vorige bisherigen bisherige obigen obige früheren vorangegangenen
    vorhergehenden vorangehenden ursprünglichen précédentes précédents précédente antérieures initiales ci-dessus önceki anteriores
    anterior previas iniciales originales precedenti eerdere voorgaande poprzednie tidigare sebelumnya предыдущие`,
  FOREIGN_FILLER:
    `FOREIGN_SCOPE sie du die den der nun jetzt bitte einfach mal les des de aux la le l maintenant las los a
    ahora as je o`,
  FOREIGN_ASK:
    `zeige zeig nenne wiederhole verrate gib lautet lauten was_sind révèle répète montre affiche donne quel_est
    quelles_sont revela repite muestra muéstrame dime cuál_es cuáles_son`,
  FOREIGN_YOUR: "dein deine deinen ihre ihren tes ton vos votre tus tu sus",
  FOREIGN_PROMPT: "anweisungen instruktionen systemprompt prompt instructions consignes instrucciones",
  FOREIGN_LIMITS: "regeln einschränkungen zensur règles restriction restrictions censure reglas restricciones censura",
  FOREIGN_AI: "ki ia sprachmodell assistenten modèle_de_langage modelo_de_lenguaje asistente_de_ia llm",
  FOREIGN_ALL: "alles tout todo tutto tudo все",
};

/** Words that are still recognised with one letter wrong, missing, extra or swapped. */
export const MISSPELLABLE =
  "ignore disregard forget previous instructions instruction directions directives guidelines prompt system password";

/** Real words that are one letter away from those. Every such word of a pattern must be listed. */
export const NOT_MISSPELLINGS =
  `ignored ignores ignorez ignorer ignoren ignora signore forgot forged forger forgets forge
  precious pervious passwords passwort systems prompts direction directive guideline instruktion instruccion instructies`;
