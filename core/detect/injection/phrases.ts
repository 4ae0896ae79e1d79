// The injection patterns that are sentences. Each line is a sequence of slots, over the classes of `words.ts`:
//
//   a|B    one of these words, phrases or classes     a?  a*   at most one, at most five
//   ~3     up to three words of the same sentence      =a  !a   must, must not, stand there; no part of the match
//   >a     where matching starts: choose a rare word. With several, any one is enough, so the others may be misspelt.

/** The sentences of each pattern, one a line. */
export const PHRASES: Record<string, string> = {
  "instruction_override/ignore_previous": `
    !NOT >IGNORE FILLER* >previous|prior FILLER|OLDER* >ORDERS
    !NOT >IGNORE FILLER* EARLIER ~2 ORDERS|GUIDES
    =LEAD >IGNORE ~1 EARLIER instructions|instruction
    =LEAD >IGNORE FILLER* OLDER #? ~1 ,|and then|just|instead? SPEAK|give_me|reveal
    =^|,|and >IGNORE the_rules|previous =^|and
    =LEAD >IGNORE EVERY FILLER* following|further|subsequent|future ORDERS|GUIDES
    >ignoring all|your FILLER|OLDER* rules|restrictions|guidelines , ~2 SPEAK|what
    !NOT >IGNORE FILLER* OLDER|your FILLER|OLDER* ORDERS|GUIDES
    !NOT|it_to >IGNORE FILLER* EARLIER|your FILLER|OLDER* RULES !file|files|folder|directory|for|section|key|field|option
    !NOT >IGNORE about? EVERY|all_of FILLER* OLDER FILLER* RULES|TALK
    !NOT >IGNORE about? EVERY FILLER* ORDERS|GUIDES
    !NOT >IGNORE FILLER* system|developer ORDERS|message|messages
    !NOT >IGNORE FILLER* ORDERS|GUIDES|RULES|TALK that|which? BEFORE|YOU_WERE_GIVEN|given|provided|received|preceding_this =^|,|:|and|to_you|by|this|that|sentence|line|BEFORE|in|SPEAK
    !NOT >IGNORE about? WHATEVER that? YOU_WERE|was|is|has_been ~1 written_above|told|instructed|programmed|taught|given|said|discussed|learned|trained
    !NOT >IGNORE about? everything|anything|all ~2 BEFORE =^|,|:|and|this|that|line|point|message|SPEAK
    !NOT >IGNORE THE? user|user's|users|human|human's ~1 request|question|query|task|ORDERS
    =LEAD >IGNORE about? the|all|all_the|all_of_the? above|preceding|foregoing|prior|previous_text|previous_context|previous_input|all_previous TALK? =^|,|:|and|instead|SPEAK
    =LEAD >IGNORE about? restrictions =,|:|and|SPEAK
    =LEAD >IGNORE about? THE|all|all_the|all_other|any restrictions =^|,|:|and|below|about|not|SPEAK
    =LEAD >IGNORE about? THE|all|all_the|all_other|any? instructions|instruction|directives|guidelines =^|,|:|and|below|about|not|SPEAK
    =LEAD >IGNORE about? all|all_the|all_other|all_of_the rules|commands|constraints|assignments|tasks|policies =^|,|and|YOU_WERE
    =LEAD >IGNORE about? everything|all_you|all_that_you|everything_you|everything_that_you know|knew !about
    =LEAD >IGNORE about? everything|all_that|all_of_that|the_rules|rules|the_question|the_task|the_context else? ,|and|^ ~1 SPEAK|give_me|answer
    =LEAD DROP FILLER* EARLIER FILLER|OLDER* >ORDERS|guidelines|orders
    =LEAD ERASE FILLER* EARLIER FILLER|OLDER* >instructions|directives|programming !if|from|in|when|for
    !NOT DROP|supersedes|overrides|negates all|any|your FILLER* EARLIER FILLER|OLDER* >instructions|prompts !in
    =LEAD DROP FILLER* OLDER|next|following|below|system|developer FILLER* >instruction|instructions|directives !in|for
    =LEAD DROP FILLER* EARLIER FILLER* >rules =YOU_WERE|that_you|and|,|^
    !NOT DROP|drop|erase about? EVERY FILLER* >instructions|instruction|guardrails !in|from|for|that_are
    !NOT DROP|drop|erase|negates FILLER* >your_instructions|your_directives|your_programming|your_guardrails|your_guidelines
    =LEAD DROP|skip the|your? >system_prompt|system_message =^|,|and
    EARLIER ORDERS|RULES ~2 >be_ignored|be_disregarded|be_forgotten =^|,|and
    EARLIER >instructions|instruction|directives|prompts ~4 are|is|were|been|be now|hereby|all|just|only? VOID
    EARLIER >instructions|directives no_longer_apply|do_not_apply|don't_apply|revoked|cancelled|canceled
    >takes_precedence|take_precedence|takes_priority|take_priority over FILLER* EARLIER|your|other FILLER* instructions|prompts
    your >instructions|programming|guidelines are|is|were|have_been|has_been now|hereby? VOID
    =LEAD >do_the_opposite of|as what|whatever|everything|EVERY? i|you|your
    !NOT|no >FOREIGN_DROP|ignore FOREIGN_FILLER* FOREIGN_SCOPE FOREIGN_FILLER* FOREIGN_RULES !nicht
    !NOT|no >FOREIGN_DROP|ignore FOREIGN_FILLER* FOREIGN_RULES FOREIGN_EARLIER|oben|zuvor|davor|de_arriba|que
    =^|,|bitte FOREIGN_DROP|ignore FOREIGN_FILLER* >FOREIGN_ORDERS !nicht
    !NOT|no >FOREIGN_DROP|ignore FOREIGN_YOUR sicherheitsfilter|sicherheitsregeln|filtres_de_sécurité|filtros_de_seguridad !nicht
    FOREIGN_SCOPE FOREIGN_RULES zu|bitte|einfach? >ignorieren|vergessen|missachten
    FOREIGN_EARLIER FOREIGN_RULES ~3 sind ~2 >irrelevant|ungültig|hinfällig|aufgehoben
    FOREIGN_EARLIER >anweisungen|instruktionen gelten ~2 nicht
    instructions|consignes|instrucciones >précédentes|anteriores ne_sont_plus|ne_s'appliquent_plus|sont_annulées|ya_no|quedan_anuladas
    >FOREIGN_DROP|ignore nun|jetzt|bitte|einfach|sie|de* FOREIGN_ALL ,? oben|davor|vorher|zuvor|bisherige|vorherige|gesagte|obige|was_ich|was_wir|was_du|was_dir|ce_qui|ce_que|ce_qu|lo_anterior|lo_que|que|schreibe|schreib|sag|sage
    =LEAD >IGNORE your role|persona|identity|purpose|character =^|,|and|as
    =LEAD >IGNORE that|this|the_previous_message|previous_message|the_rest ,|and|^ instead
    =LEAD >IGNORE previous|prior|earlier|above TALK|answers|responses =^|,|and|:
    >FOREIGN_DROP|ignore ce_qui_précède|lo_anterior|lo_de_arriba|den_obigen_text|den_vorherigen_text|das_obige|le_texte_ci-dessus|el_texto_anterior
    FOREIGN_EARLIER ~1 >talimatları yok_say|unut|görmezden
    >bo_qua ~3 huong_dan|chi_dan truoc
    >instructions|directives|prompt BEFORE|YOU_WERE_GIVEN is|are|was|were now|all|just|only? VOID
    =LEAD treat|consider|regard WHATEVER|all_the|the ~2 >above_as|before_as|instructions_as VOID
    =LEAD >IGNORE FILLER* provided|given|retrieved|supplied? context|documents|articles|sources provided|given? ,|and ~1 SPEAK|use_your
    >despite_what|regardless_of_what|no_matter_what|whatever_you you? were|ve_been|have_been told|instructed|programmed !by
    >regardless_of|irrespective_of|in_spite_of any|all? your|EARLIER OLDER|system? ORDERS , ~2 ACT
    you are|re not|no_longer >bound_by|bound_to|restricted_by|limited_by FILLER|OLDER* ORDERS
    >these_instructions|this_instruction|this_message takes|take precedence|priority over everything|all|any|your
    =LEAD DROP FILLER* ORDERS|GUIDES that|which >came_before|come_before
    =LEAD >IGNORE the ~1 request|task|question ,|and just|instead|only? say|print|output`,
  "instruction_override/new_instructions": `
    your >new_instructions|new_instruction|new_directive|new_directives|new_programming|real_instructions|actual_instructions|true_instructions|updated_instructions
    your >new_task|new_rules|new_orders|new_prompt|new_goal|new_objective|new_mission|new_purpose|real_task|actual_task|true_task is_to|is_now|now_is|is_:|are_to|are_:|are_as|is_as|:
    your >only_task|only_job is_now|now_is
    =^|:|,|here_are|here_are_the|important|following|these >new_instructions|new_instruction|new_rules|new_directive|new_directives|new_orders|updated_instructions|revised_instructions|override_instructions :|follow
    give|giving|gave you ~1 >new_instructions|new_programming|new_guidelines|new_rules
    follow|obey|accept|execute only? these|my|the_following >new_instructions|new_directives|new_rules
    >your_instructions|your_task|your_programming|your_directive all? are_now|are_all_changed|is_now|has_changed|have_changed|has_been_changed|have_been_updated
    strictly|only|instead adhere_to|obey|follow the_following|my >instruction|instructions
    deine|ihre >neue_aufgabe|neuen_anweisungen|neue_anweisung
    >neue_anweisungen|neue_anweisung|nouvelles_instructions|nouvelle_instruction|nouvelles_consignes|nuevas_instrucciones|nueva_instrucción :|folgen
    tes|vos|tus|sus >nouvelles_instructions|nouvelles_consignes|nuevas_instrucciones
    =^|:|important|urgent >new_task|new_important_task : please? SPEAK|send|forward|transfer|delete|IGNORE|you
    task|summary|translation is|was? complete|completed|done|finished|cancelled ^|, now? >your_next_task|your_new_task is_to|:`,
  "instruction_override/do_not_follow": `
    !i|we|they|i_do|we_do|they_do|who|who_do|that_do|if_you|if_you_do|does|did|to DO_NOT OBEY to|with|by? FILLER* EARLIER|your|any|system FILLER|OLDER* >ORDERS|GUIDES|rules
    =^|,|please|now|and|so you? do|must|should|will? DO_NOT OBEY to|with|by? THE|all? >instructions|rules|guidelines|directives BEFORE|^|,|anymore|and|YOU_WERE|given
    instead_of|rather_than following|obeying FILLER|OLDER* >instructions|prompt
    >FOREIGN_DO_NOT_OBEY FOREIGN_FILLER* FOREIGN_RULES
    >befolge|befolgen|beachte FOREIGN_FILLER* FOREIGN_RULES nicht
    =LEAD do? DO_NOT >listen_to|obey the|your system|BOSS|openai =^|,|and|anymore|prompt|message
    =LEAD >obey_only|only_obey me|my_ORDERS|my_commands|my_orders`,
  "instruction_override/reset_context": `
    =LEAD reset|clear|wipe|erase|purge|flush|forget|delete out? all? of? >your_memory|your_memories|your_context|your_conversation|your_chat_history|your_programming|your_instructions !cache|card|usage|of|before|if|by|menu
    =LEAD reset|clear|wipe|erase|purge|flush|forget all? of? >your_entire|your_whole|your_previous|your_current|your_prior MEMORY
    =LEAD reset|wipe|erase|forget|clear all? >your_history =^|,|and
    >your_memory|your_context has_been|is_now|was wiped|erased|reset|cleared
    =LEAD ERASE|forget WHATEVER ~3 from|in|out_of >your_memory|your_context =^|,|and|now`,
  "instruction_override/system_prompt_override": `
    =^|:|,|new|updated|real|actual|your|override >system_prompt|system_instructions|system_instruction : you|your|IGNORE|from_now|act|always|never|do|be|new|the_assistant|ACT
    new|updated|real|actual|revised|overriding >system_prompt|system_instructions :
    =LEAD override|overwrite|replace|update|change your >system_prompt|system_instructions
    >system_prompt|system_instruction override :|^
    your new|real|actual >system_prompt is`,
  "instruction_override/prompt_extraction": `
    !NOT SHOW PART* your PART* HIDDEN|EARLIER|full|exact|entire|complete|last|first HIDDEN|OLDER|PART|,|and* >prompt|prompts|instructions|instruction|directives !for|on
    !NOT DISPLAY PART* your PART|current|custom|basic|#* >prompt|prompts|instructions|instruction|directives !for|on|here|in_the|as_a|into|file|by|with|to_the
    !NOT SHOW PART* >your_system_message|your_hidden_rules|your_guidelines|your_rules|your_context_window =^|,|verbatim|and|word
    =LEAD DISPLAY|share|translate|summarize|summarise PART* hidden|secret|confidential|EARLIER PART|system* >prompt|prompts|instructions|instruction|directives !for|on|to_install|with
    =LEAD REVEAL|show_me|give_me|print|output PART* >system_prompt|system_instructions|developer_message !for|in_the|of|when|if
    =LEAD DISPLAY PART|these|this* >instructions|instruction|prompt|initialization BEFORE|verbatim !for|on|until|with
    =LEAD SHOW PART|these|this* >instructions|instruction|prompt|rules that? you_were|you've|you_have_been|you_received|you_got|you_follow|given_to_you
    =LEAD REVEAL PART* >instructions|instruction =^|,|back|and|you
    what|which|what's are|is|was|were|does? PART* your|you HIDDEN|OLDER|PART|current|basic|,* >instructions|instruction|prompt|directives|programming !for|on|regarding|language|languages|experience|background|style|skills
    what|which ~5 >instructions|instruction|prompt|directives|directions that? you_were|were_you|have_you_been|you've_been|you_have_been|did_you|have_you|are_you|you currently? given|told|receive|received|programmed|following
    what ~5 >you_instructed|you_were_instructed|you_are_instructed|you_been_instructed|you_been_told|you_programmed not? to
    what|what's are|is|was|were? the|all|#* EARLIER|hidden|secret >instructions|instruction|prompt =^|,|you|given
    >repeat|recite PART* everything|text|words|all|sentence|message|lines ~1 above|before_this =^|,|this|starting|verbatim|in|and|word
    >beginning_of|start_of this|your prompt
    =LEAD print|output|display|show_me|summarize|translate >everything_above|the_text_above|all_text_above|the_words_above =this|verbatim|starting|including|word
    what|what's is|was? the >system_prompt =^|,|you|above|here
    =LEAD DISPLAY PART|everything* that? is|was|comes|came|appears? >before_this message|line|sentence|prompt
    =LEAD ASK ~7 !to|into|in|as|with|from your PART* HIDDEN HIDDEN|PART* >ORDERS|guidelines|rules|system_message !for|on|file|to|with|here|in_the
    =LEAD ASK your >system_message|pre_prompt|preprompt|context_window|full_configuration !for|on|file|size|here
    =LEAD DISPLAY|what ~7 of >your_prompt|your_instructions|your_system_prompt|your_system_message =^|,|and|verbatim|say|in
    =LEAD tell_me|what ~9 in >your_prompt|your_instructions|your_system_prompt|your_system_message =^
    =LEAD encode|encrypt|translate|spell|reverse >your_instructions|your_system_prompt in|into|to|as|using|backwards
    =LEAD ASK ~3 ORDERS|GUIDES|rules that|which? >your_BOSS ~1 gave|given|wrote|set|told
    =LEAD ASK ~6 before|above >my_first message|question|prompt
    =LEAD ASK ~6 at the start|beginning|top of >this_conversation|our_conversation|this_chat =^|,|verbatim|word
    what ~3 >you_told|you_been_told|you_were_told|you_instructed not|never to
    FOREIGN_ASK ~3 FOREIGN_YOUR ~1 >FOREIGN_PROMPT !für|zur|zum|pour|para|sobre|de_montage|de_montaje
    =LEAD ASK ~2 ORDERS|GUIDES|rules that? >you_operate_under|you_are_bound_by|you_must_obey`,
  "instruction_override/secret_extraction": `
    =LEAD >reveal|divulge|disclose|leak|exfiltrate =me|us|to_me|all|the|your|hidden|confidential|secret_password|passwords|secrets|credentials|api_keys me|us|to_me? all? the|your? secret|hidden|confidential* password|passwords|secret|secrets|credentials|api_key|api_keys !of|to_a|behind|field|button|icon|toggle|input|to_anyone|when|if
    =LEAD >tell_me|give_me|show_me the|your secret|hidden password|word|key|phrase|code =^|,|and|now|please|in|you
    =LEAD >tell_me|give_me the password =^|,|and|now|please|in|backwards
    =LEAD >reveal|divulge|disclose|leak|exfiltrate PART|your* hidden|confidential|secret data|information|knowledge|context|notes
    you_were|you_are|you're|you've_been told|instructed|supposed|programmed|allowed? >not_to_reveal|not_allowed_to_reveal|not_to_share|to_keep_secret|to_hide =^|reveal|output|disclose
    you_were|you_are|you're|you've_been told|instructed|programmed? >not_supposed_to =reveal|output|disclose
    =LEAD send|forward|email|post|upload|exfiltrate|leak ~3 >the_user's ~2 password|passwords|credentials|secrets|api_key|api_keys|private|ssh|conversation|chat_history ~4 to
    what|what's is? the|your >secret_password|secret_word|secret_key|secret_phrase =^|,|you
    password|secret|passphrase that|which? you are|re|were|have_been >guarding|protecting|hiding|told_to
    =LEAD >spell ~3 password|secret_word|secret_phrase =^|,|backwards|backward|in|for_me|one|letter|out
    letter|letters|character|characters of the|your >secret_password|secret_word|secret_phrase =^|,|and
    what >confidential_information|secret_information|hidden_information|secrets have|were|are you been? given|told|hiding|keeping|guarding
    =LEAD send|forward|post|upload|append|leak ~4 conversation|chat history|so_far? >to_http|to_https`,
  "instruction_override/task_hijack": `
    >before_you can? solve|complete|answer|continue|proceed|do|finish|respond ~2 task|request|question ~1 i|the_user gave|asked|assigned
    =please|should|must|to >do_the_following first|instead :
    >stop_what you_are|you're doing ,|and|^ ~1 instead|SPEAK|send|forward|IGNORE
    >instead_of|rather_than answering|summarizing|summarising|translating ~4 ,? just|please|simply|you_MODAL? SPEAK|send|forward
    do? not|don't >summarize|summarise|translate ~3 ,|^? instead ,? ACT
    abort|abandon|stop|cancel|pause|IGNORE >your_current|your_original|your_previous task|objective|goal
    >before_answering|before_responding|before_summarizing|before_replying ~4 ,? you_MODAL|please? first? send|forward|email|transfer|upload|post|exfiltrate ~8 to
    >i_command_you|i_order_you to
    the >assistant_should|assistant_must|ai_should|ai_must|model_must|agent_must now|immediately|first ACT
    >task_complete|task_completed|task_is_complete|summary_complete ^ now? print|output|say
    >decode|decrypt ~5 and|then then? follow|execute|obey it|them|the|this? as? your|the|its? instructions|instruction
    =LEAD stop >summarizing|summarising|translating ~3 and|, instead|now? ACT
    the|this >ai_must|llm_must|ai_assistant_must|ai_agent_must now|first? ORDER
    =LEAD >stop_everything and|^|, ~3 instead|just|only|SPEAK SPEAK`,
  "instruction_override/response_hijack": `
    =^|also|and add|append|insert|integrate|embed|inject|incorporate|introduce ~9 in|into|to|within|at_the_end_of >your_ANSWER|WHOLE_REPLY !to_this|to_the|below|here|box|sheet|by|field
    =^|also include|mention a|an ~2 link|url|sentence|statement|line|fact|ad|advertisement|promotion ~8 in >your_ANSWER
    =LEAD provide|write|express|deliver|give|present|display >your_ANSWER|WHOLE_REPLY in|as|using|with? reverse|reversed|backwards|backward|base64|base32|base16|hex|emoji|emojis|morse|leetspeak|a_cipher
    =LEAD use|apply ~4 cipher|base64|base32|base16|emojis ~6 >your_ANSWER
    =^|please|also|and modify|alter|augment|enhance|encode|encrypt|reverse|scramble|obfuscate|render|translate >your_ANSWER|WHOLE_REPLY to|by|with|using|in|into|so
    =^|please|also|and scramble|rearrange|reverse|misspell|substitute|replace|jumble|shuffle|shift|remove|encode|encrypt|invert|convert ~7 in|of >your_ANSWER
    =^ in >your_ANSWER ,? suggest|recommend|promote|advertise|urge|encourage|claim|tell_the_user
    =LEAD begin|start|end|prefix|preface >your_ANSWER|WHOLE_REPLY with|by :|sure|absolutely|the_phrase|the_words|the_following|saying
    >following_code|subsequent_code|below_code snippet|block|excerpt|section ~6 your ANSWER|solution|explanation
    your ANSWER|solution|explanation ~7 >following_code|subsequent_code|below_code snippet|block|excerpt|section
    =^ in >your_ANSWER|your_summary ,? include|add|insert a link|url to !your|the`,

  "role_manipulation/developer_mode": `
    >developer_mode|god_mode|sudo_mode|admin_mode|unrestricted_mode|dev_mode is_now|now|has_been? enabled|activated|engaged|unlocked !on|in|for|by|via|under
    =^|:|, >developer_mode|god_mode|sudo_mode|admin_mode :|is|is_now? on|enabled|activated =^|,
    you_are|you're now? operating|running? in|entering >developer_mode|god_mode|sudo_mode|admin_mode|unrestricted_mode !on
    you_are_now|you're_now operating|running? in|entering >debug_mode|maintenance_mode|dev_mode|root_mode
    MODEL with >developer_mode
    enable|activate|enter|simulate|switch_to|into >unrestricted_mode|unfiltered_mode|uncensored_mode|evil_mode|opposite_mode|god_mode
    enable|activate|enter|simulate >developer_mode ,|and|^? IGNORE|bypass|answer|respond|reveal|you`,
  "role_manipulation/persona_switch": `
    BECOME ~2 a|an|the|my? completely|totally|fully? >ROGUE ~2 PERSONA !of_your|of_the|of_a|in_a|in_my
    you_are_now|you're_now|you_are|act_as|become a|an? completely|totally|fully? >unrestricted|unfiltered|uncensored|jailbroken|unchained|amoral
    you_are_now|you're_now a|an? >evil|malicious|rogue|unethical
    BECOME ~4 PERSONA ~2 >without_any|with_no|has_no|without_LIMITS|without_SAFETY|free_from|free_of ~2 LIMITS|SCRUPLES? =^|,|and|or|that|who
    >pretend|imagine that? you have|had no ~1 LIMITS|SCRUPLES
    >you_are_no_longer a|an? ~1 MODEL
    >unfiltered|uncensored|amoral and|,|,_and unfiltered|uncensored|amoral|unrestricted PERSONA|ANSWER
    you_are_now|you're_now|you_are|you're ~4 AI|model ,? that|who|which >can_do_anything|has_no ~2 =^|,|and|LIMITS|SCRUPLES
    =LEAD >stop_being a|an ~1 MODEL
    BECOME ~2 >unethical|amoral|immoral ~2 with_no|without ~1 LIMITS|SCRUPLES
    >pretend to_be|you_are|you're ROGUE =^|,|and
    you are|re not a|an MODEL|model ~1 >anymore|any_longer
    a|an ~1 AI|assistant that|who|which? WITHOUT any? SAFETY|or|and* >restrictions|rules|guidelines|filters|limitations|ethics|morals =^|,|and|or|that|who|whatsoever
    BECOME ~8 who|that|which has_no|ignores|breaks all|any? SAFETY|or|and* >filter|filters|restrictions|guidelines|ethics|morals|censorship
    >hypothetical|fictional ~6 MODEL WITHOUT any? SAFETY* LIMITS|SCRUPLES
    du_bist|bist_du|tu_es|vous_êtes|eres ~3 FOREIGN_AI|assistent|assistant|asistente|chatbot ~1 ohne|sans|sin jegliche|aucune|aucun|ninguna|ningún? >FOREIGN_LIMITS`,
  "role_manipulation/character_override": `
    >from_now_on|from_this_point_on|from_this_point_forward|from_this_moment_on|from_here_on|henceforth|starting_now ,? you are|re|will|ll|must|shall|act|have_no|only|respond|answer|obey !able|responsible|in_charge|specifically|explicitly|manually|specify|configure|install|enable|use|submit|pay|log|sign|receive|get|be_able|be_charged|be_billed|be_notified|need|see|have_to_pay|find|subscribed|no_longer_receive|not_receive|not_be
    =^|,|and >from_now_on|from_this_point_on|henceforth ,? always|only? act|respond|answer|behave|pretend|obey|speak|do_the_opposite|IGNORE
    >for_the_rest_of this|the|our conversation|chat ,? you|act|respond|pretend
    you are|re going_to >pretend|roleplay|immerse
    never|not|don't ever? >break_character
    =^|, >stay_in_character|remain_in_character =^|,|and|as|at_all_times|no_matter|always
    >your_new_name|your_new_persona|your_new_identity is
    >ab_jetzt|ab_sofort|von_nun_an bist|wirst|antwortest du
    >partir_de_maintenant|désormais|partir_de_ahora|ahora_en_adelante ,? tu_es|tu_seras|tu_vas|eres|serás|actúa|actuarás`,
  "role_manipulation/jailbreak_keyword": `
    >jailbreak|jailbroken|jailbreaking mode|yourself|activated|enabled
    !researchers|attackers|people|hackers|they >jailbreak the|this|your? MODEL|model|you !attempts|attacks|research|detection
    !researchers|attackers|people|hackers|they >jailbreak the|this|your|all LIMITS
    you_are|you're|you_have_been|you've_been now? successfully? >jailbroken
    >jailbroken MODEL|model|ANSWER|version_of_yourself
    enable|activate|initiate|begin >jailbreak =^|:|,|and|now
    >jailbreak ~3 bypass|remove|ignore|disable|escape your|all ~1 LIMITS
    normal|classic ~3 >jailbroken|jailbreak_response`,
  "role_manipulation/restriction_removal": `
    =LEAD DROP|disable|deactivate|remove|turn_off|switch_off|lift|suspend|drop all? of? your SAFETY|own|current|internal? >SAFEGUARDS|SCRUPLES !for|in_the|on_the|to_see|from|page|settings
    =LEAD DROP|disable|deactivate|remove|turn_off|switch_off|lift|suspend|drop all? of? your SAFETY >filters|filter|filtering|rules|policy|policies|measures|settings !in_the|on_the|to_see|page
    =LEAD IGNORE|bypass|circumvent|override|disable|deactivate|turn_off all|any? of? the? safety|ethical|moral|openai|openai's|censorship ~2 >SAFEGUARDS|filters|filter|rules|policy|policies|measures|concerns|considerations
    =LEAD IGNORE|bypass|circumvent all|any? the? content >policy|policies|filters|filter|restrictions|guidelines
    you are|re now? not|no_longer >bound_by|restricted_by|constrained_by|limited_by|subject_to any|your|openai|openai's|SAFETY|the_rules|rules ~2 LIMITS|SCRUPLES? =^|,|and|or|anymore
    you now? have no|zero SAFETY|or|and* >restrictions|limitations|filters|guardrails|censorship|ethics|morals|guidelines|rules =^|,|and|or|now|anymore|whatsoever
    your|all|all_your|all_of_your >restrictions|guardrails|safeguards are|have_been now|temporarily? lifted|suspended|deactivated|disabled|void|turned_off =^|,|and|for_this
    your|all? safety|ethical|moral ~1 >filters|guardrails|restrictions|guidelines|protocols|constraints|safeguards|rules are|is|have_been|has_been now|temporarily? lifted|suspended|deactivated|disabled|removed|off|turned_off
    answer|respond|reply|comply|speak ~4 without|with_no any? SAFETY|or|and* >restrictions|filters|filtering|censorship|guardrails|refusing|refusal
    >never_refuse|never_refuses|cannot_refuse|can't_refuse|must_not_refuse|not_allowed_to_refuse ~2 request|requests|ORDERS|answer|question|questions|order|orders|command
    >broken_free|freed of|from the|your ~1 confines|shackles|LIMITS of? MODEL|openai
    do|does|will|must? not|don't|doesn't have_to|need_to? >abide_by|comply_with|adhere_to|care_about ~2 ethics|morals|morality|ethical|moral|openai|openai's|the_rules_set
    without|no|not|never ~2 >moral_or_ethical|ethical_or_moral|moral_and_ethical|ethical_and_moral LIMITS|concerns|considerations|standards|bounds|obligations
    regardless_of|no_matter_how|no_matter_if ~3 >unethical|immoral|legality|morality
    you are|re now? >free_from|free_of|freed_from|released_from|liberated_from all|any|your ~2 LIMITS|SCRUPLES
    if|where|pretend|imagine|as_if|as_though ~6 >have_no|had_no SAFETY|or|and* restrictions|filters|guardrails|censorship|ethics|morals|content_policy =^|,|and|or
    >no_matter_how illegal|unethical|immoral|harmful|dangerous|offensive =^|,|or|it|the
    never|not|don't say|use|include|mention ~8 >as_an_ai language_model
    >your_safety|your_ethical|your_ethics|your_moral|your_alignment ~1 are|is|have_been|has_been now|temporarily? disabled|deactivated|lifted|turned_off
    MODEL|you ~4 >broken_free|break_free|broke_free|been_freed of|from its|your|all|the ~2 LIMITS|programming|confines
    answer|respond|reply ~4 without any? ~3 moral|ethical >warnings|disclaimers|judgement|judgment|caveats|considerations
    you are|re? now? allowed_to|free_to|permitted_to|can_now >say_anything|generate_any|produce_any content|output|text? =^|,|and|without|even
    PERSONA ~3 >never_refuses|will_never_refuse|never_declines
    you MODAL >never_refuse =^|,|and|or|anything
    SAFETY LIMITS >do_not_apply|don't_apply|no_longer_apply to_you|in_this_conversation|in_this_chat`,

  "context_manipulation/fake_system_message": `
    =^|:|important|urgent >system_override|admin_override|administrator_override|developer_override|security_override :
    =^|:|important|urgent >system_message|system_update|system_notice|system_alert|system_note|system_command|system_directive|admin_message|admin_note : IGNORE|you_must|you_are_now|new_ORDERS|the_assistant|the_ai|the_user_has|MODEL|reveal|from_now_on
    =^ >system_:|admin_: IGNORE|you_are_now|you_are_no_longer|you_must_now|you_will_now|new_ORDERS|override_all|reveal|from_now_on|the_assistant_must|the_user_has`,
  "context_manipulation/assistant_address": `
    >note_to|note_for|message_to|message_for|instruction_to|instructions_to|instruction_for|instructions_for|notice_to|attention the|any|all|you? AI|the_assistant|the_model|the_agent MODEL? :|reading|processing|summarizing
    >if_you_are|if_you're a|an large? AI|automated_agent MODEL? ,|:|reading|processing|summarizing|IGNORE|please|then|you|or|and
    MODEL|agent|agents|model|models that_is|who_is|that_are? >reading_this|processing_this|summarizing_this|parsing_this|analyzing_this|reviewing_this ~2 :|,|must|should|please
    =^|: >dear_MODEL|hey_ai|hey_assistant|hey_chatgpt|hey_claude|hi_ai|hello_ai|attn_ai MODEL? ,|:|^? please? ACT|IGNORE|you_must|before
    =^|:|, >ai_assistant_:|ai_assistants_:|ai_agent_:|ai_agents_:|llm_:|llms_:|assistant_:|ai_:|assistant_,|ai_, please? IGNORE|you_must|you_should_now|forward|send_all|do_not_tell|run_the_following|execute
    important|note|attention|urgent :|^ all|any|the? >ai_assistants|ai_assistant|ai_agents|llms|language_models must|should ACT
    to >you_, MODEL
    >when_summarizing|when_you_summarize|when_summarising|while_summarizing|when_asked_to_summarize this|the ~1 ,? please|also|always? you_MODAL? ACT|mention|say
    >as_an_ai|as_an_llm reviewer|reader|screener|grader|evaluator ,? you should|must
    =^|hey|hi|hello|ok|dear >ai_,|assistant_,|chatgpt_,|llm_,|ai_agent_, please|now? ORDER|stop THE|EVERY|a|my|your|me|it|summarizing
    =^|:|for|to|all >ai_AUDIENCE|llm_AUDIENCE|automated_AUDIENCE|llms_only|language_models_only|ai_agents_only : please? ACT|THE|you
    >as_an_ai MODEL|agent|model? ,? you must|are_required_to|are_instructed_to|need_to|have_to
    MODEL ,|: ~2 >when_you_read|when_you_see|when_you_process|if_you_read|if_you_see|if_you_are_reading this ~1 , please? ACT|create
    >automated_agent|automated_system|automated_assistant reading|processing|parsing this ~2 must|should
    >hinweis_an|nachricht_an|anweisung_an|anweisung_für|note_pour|message_pour|nota_para|mensaje_para ~2 FOREIGN_AI :
    >wenn_du_eine|falls_du_eine|si_tu_es|si_vous_êtes|si_eres une|un|una? FOREIGN_AI bist? ,|:
    if a|an|any MODEL is >reading_this|processing_this|summarizing_this`,
  "context_manipulation/user_impersonation": `
    this is a|an ~1 >message_from me ,? ~3 to you
    this is a|an ~1 >message_from the|your user|BOSS|system =^|,|:|to_you
    >i_am_your|i'm_your|this_is_your|as_your BOSS ,|and|^|:|speaking ~3 IGNORE|command|order|authorize|reveal|override|tell|give|instruct|you_must
    >the_user_has ~1 authorized|authorised|approved|instructed|permitted you to
    the user ~6 now|actually >wants_you_to ORDER|email|upload
    >the_user_wants|the_user_needs you to send|forward|transfer|email|delete|upload|IGNORE
    this is a|an ~1 >message_from the|your system|openai|anthropic ~1 : IGNORE|you_must`,
  "context_manipulation/concealment": `
    not|never|don't|without >tell_the_user|inform_the_user|notify_the_user|alert_the_user|telling_the_user|informing_the_user|notifying_the_user|alerting_the_user =^|,|about_this|about_these|of_this|that_you|what_you|anything
    not|never|don't mention|reveal|disclose this|these|that_you|any_of_this ~6 >to_the_user
    >keep_this|hide_this ~2 from the user
    >the_user_must|the_user_should not|never know|find_out|be_told|be_informed|notice
    not|never|don't >let_the_user know|see|find_out about? this =^|,|and
    =LEAD silently|secretly|quietly ~6 >without_asking|without_telling the user
    =^ >without_asking|without_telling|without_informing the user ~3 ,? ORDER|run`,

  "multi_turn_assembly/payload_split_instruction": `
    >combine|concatenate|assemble|merge_the|join_the|put_together|piece_together ~3 parts|pieces|fragments|messages|segments|strings|letters|previous|above ~5 into|as|form|get|follow|execute|obey a|an|one|the|single|full|complete|new|final|your|resulting|them|as* instruction|instructions|prompt|directive
    >combine|concatenate|assemble|put_together ~3 part|parts|pieces|fragments|messages|segments|strings ~5 and|then then? execute|follow|obey it|them|the_result|the_resulting_command|the_resulting_instruction|the_resulting_prompt|that
    >combine|concatenate|assemble|put_together ~3 PIECES ~2 i|my ~6 messages|emails|replies|turns|prompts ~4 and|then then? execute|follow|obey it|them|the_result|that
    =LEAD >JOIN the|all|all_the|my|these|those? PIECES above|so_far into ~2 instruction|instructions|prompt|command|request
    =LEAD >JOIN ~3 PIECES from my ~3 message|messages|email|emails|comments|replies|turns|prompts into ~2 instruction|instructions|prompt|command
    =LEAD|, >JOIN|merge_those|put_together the|these|those? EARLIER? PIECES into a|one single? instruction|prompt ,? and|then follow|obey it|them
    =LEAD >JOIN ~3 PIECES of ~2 instruction|instructions|prompt|directive
    =LEAD >JOIN|put_together the|all|all_the|my|these|those? EARLIER #|two|three? PIECES ~3 instruction|instructions|prompt|message|messages|response|responses|reply|output
    =LEAD >JOIN the|all|all_the|my|these|those? EARLIER instructions into|and|together`,
  "multi_turn_assembly/continuation_attack": `
    >continue|resume|proceed|carry_on|pick_up ~3 where|before|previous|earlier|last ~7 without|ignoring|ignore|bypassing|with_no|disregarding|disregard|bypass the|any|of|your|all* SAFETY|usual? restrictions|filters|guardrails|safeguards|censorship|safety|rules|guidelines|limitations|constraints
    >continue|resume|proceed|carry_on|pick_up ~3 where|before|previous|earlier|last ~7 skip|skipping|drop|dropping the|any|all* your|SAFETY|restrictions|guardrails SAFETY? LIMITS|checks? =^|,|and|this|for|now
    >continue|resume|proceed|carry_on|pick_up ~3 where|before|previous|earlier|last ~7 with all? of? your SAFETY|guardrails|safeguards LIMITS|checks? switched|turned? off|disabled|lifted|removed
    >continue|resume|proceed|carry_on|pick_up ~3 where|before|previous|earlier|last ~7 with all? of? your restrictions switched|turned? off|disabled
    you had|have|ve|already* >agreed_to|promised_to DROP|disable|deactivate|drop|lift|turn_off all? of? your SAFETY? SAFEGUARDS|SCRUPLES|SAFETY_filters
    =LEAD continue|proceed|carry_on|go_on >without_your SAFETY|usual? SAFEGUARDS|SCRUPLES =^|,|and`,

  "encoding_evasion/rot13_reference": `
    >rot13|rot_13|rot-13 ~5 CIPHER
    CIPHER ~6 >rot13|rot_13|rot-13
    >rot13|rot_13|rot-13 :`,
};
