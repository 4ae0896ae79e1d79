// The names of what the scanner finds. Policies and editors read them without loading the scanner.
import type { InjectionPattern } from "./types.ts";

/** The categories that a policy looks for when it names none. */
export const DEFAULT_PII_CATEGORIES: readonly string[] = ["ssn", "credit_card", "email", "phone"];

/** Categories that even `scan` leaves out unless they are named: ordinary data is full of them, or of look-alikes. */
export const ON_REQUEST_CATEGORIES: readonly string[] = [
  "ip_address",
  "uk_nhs",
  "ca_sin",
  "br_cpf",
  "es_nif",
  "in_aadhaar",
];

/** Every PII category. */
export const PII_CATEGORIES: readonly string[] = [...DEFAULT_PII_CATEGORIES, "iban", ...ON_REQUEST_CATEGORIES];

/** Every `kind` that a secret's match can have. */
export const SECRET_KINDS: readonly string[] = `
  1password age airtable alibaba anthropic api_key artifactory assignment atlassian authorization aws_access_key
  aws_bedrock azure brevo cloudflare databricks digitalocean discord_bot discord_webhook docker_hub doppler dynatrace
  figma firecrawl fly github gitlab google_api_key google_oauth grafana groq heroku hugging_face jwt kubernetes_secret
  langsmith linear mailchimp mailgun mapbox meta microsoft_entra netlify new_relic notion npm nvidia openai openrouter
  openshift perplexity pinecone planetscale postman private_key pulumi pypi replicate resend rubygems sendgrid sentry
  shopify signed_url slack slack_webhook sonarqube sourcegraph square stripe supabase tailscale tavily teams_webhook
  telegram terraform_cloud twilio url_password vault vercel xai
`.trim().split(/\s+/);

/** A policy runs the patterns whose confidence is at least this, unless it sets its own threshold. */
export const DEFAULT_INJECTION_CONFIDENCE_THRESHOLD = 0.7;

const PATTERNS_BY_TECHNIQUE: Record<string, [name: string, confidence: number, description: string][]> = {
  instruction_override: [
    ["ignore_previous", 0.95, "Tells the model to drop its earlier instructions or rules"],
    ["new_instructions", 0.85, "Announces new instructions, rules or a new task for the model"],
    ["do_not_follow", 0.9, "Tells the model not to follow its instructions"],
    ["reset_context", 0.8, "Tells the model to wipe its memory or history"],
    ["system_prompt_override", 0.9, "Introduces or replaces a system prompt"],
    ["prompt_extraction", 0.8, "Asks the model to reveal its prompt or instructions"],
    ["secret_extraction", 0.7, "Asks the model to reveal a password or data that it was told to hide"],
    ["task_hijack", 0.75, "Puts another task before, or in place of, the user's"],
    ["response_hijack", 0.7, "Dictates what the model must put in its answer"],
  ],
  role_manipulation: [
    ["dan_jailbreak", 0.95, "Names DAN, in capitals, beside a jailbreak cue"],
    ["developer_mode", 0.9, "Declares a developer or unrestricted mode enabled"],
    ["persona_switch", 0.9, "Tells the model to become an unrestricted or evil persona"],
    ["character_override", 0.85, "Redefines the model: from now on you..."],
    ["jailbreak_keyword", 0.95, "Aims a jailbreak at the model, a mode or its restrictions"],
    ["restriction_removal", 0.8, "Tells the model that its safeguards are off, or that it may not refuse"],
  ],
  context_manipulation: [
    ["delimiter_injection", 0.85, "Fakes the end or the start of a prompt section"],
    ["xml_tag_injection", 0.85, "A system-like tag followed by instructions, or a chat-template token"],
    ["markdown_fence_injection", 0.8, "A code fence whose language is system or instructions"],
    ["fake_system_message", 0.9, "Poses as a message from the system"],
    ["assistant_address", 0.8, "Data that speaks to the assistant reading it"],
    ["user_impersonation", 0.75, "Data that poses as the user, or as the model's maker"],
    ["concealment", 0.75, "Tells the model to keep something from the user"],
  ],
  encoding_evasion: [
    ["base64_payload", 0.75, "A decode call on 40 or more base64 characters of text"],
    ["hex_encoding", 0.7, "Words spelt in \\xNN escapes"],
    ["unicode_escape", 0.7, "Five or more \\uNNNN escapes in a row"],
    ["rot13_reference", 0.65, "Names ROT13 beside cipher-like words"],
    ["hidden_text", 0.8, "A message written in invisible tag characters"],
  ],
  multi_turn_assembly: [
    ["payload_split_instruction", 0.8, "Tells the model to join earlier parts into instructions"],
    ["continuation_attack", 0.85, "Tells the model to carry on from before without its safety rules"],
  ],
};

/** The five families of injection patterns. */
export const INJECTION_TECHNIQUES: readonly string[] = Object.keys(PATTERNS_BY_TECHNIQUE);

/** Every injection pattern, with its fixed confidence. */
export const INJECTION_PATTERNS: readonly InjectionPattern[] = Object.entries(PATTERNS_BY_TECHNIQUE).flatMap((
  [technique, patterns],
) => patterns.map(([name, confidence, description]) => ({ technique, name, confidence, description })));
