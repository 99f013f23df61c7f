const REDACTED = '[REDACTED]';

/** Credentials that their issuers make recognisable. */
const KNOWN_FORMS = [
  /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:[^]{0,10000}?-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----|(?:\s+[A-Za-z0-9+/=]{16,})*)/,
  /\bsk-(?=[\w-]{0,200}[A-Z0-9])(?=[\w-]{0,200}\w{16})[\w-]{20,}/,
  /\bsk-(?:proj-|ant-)?[a-z]{24,}/,
  /\b[sr]k_(?:live|test)_\w{16,}/,
  /\bwhsec_\w{24,}/,
  /\bgh[pousr]_\w{20,}/,
  /\bgithub_pat_\w{22,}/,
  /\bglpat-[\w-]{20,}/,
  /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
  /\bAIza[\w-]{30,}/,
  /\bya29\.[\w-]{20,}/,
  /\b(?:xox[abeprs]|xapp)-[\w-]{10,}/,
  /\bhooks\.slack\.com\/services\/[\w/]{20,}/,
  /\b(?:hf|npm|gsk|r8|dop_v1|shpat|sbp|lin_api|ntn)_[A-Za-z0-9]{30,}/,
  /\b(?:xai|pplx|pypi)-[\w-]{40,}/,
  /\bSG\.[\w-]{16,100}\.[\w-]{16,}/,
  /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}/,
];
const KNOWN = new RegExp(KNOWN_FORMS.map(({ source }) => source).join('|'), 'g');

const CREDENTIAL_NAME = String.raw`(?:(?:api|access|secret|private|auth)[ _-]?key|token|secret|passw(?:or)?d)`;
const OPAQUE = String.raw`[\w+/.=~-]{16,}`;
const NAMED_VALUE = new RegExp(
  String.raw`(${CREDENTIAL_NAME}["']?(?: {0,3}[:=] {0,3}| is )["']?|\b(?:bearer|authorization: basic) )(${OPAQUE})`,
  'gi',
);
const URL_PASSWORD = /(:\/\/[^\s:/@]{0,200}:)[^\s/@]{3,200}(?=@)/g;
const CREDENTIAL_KEY = new RegExp(`${CREDENTIAL_NAME}$`, 'i');
const OPAQUE_VALUE = new RegExp(`^${OPAQUE}$`);

/** Words, paths and variable names are not secrets, whatever they are assigned to. */
const looksRandom = (value: string) =>
  !/^[./~]/.test(value) && value.split(/[_./-]/).some((run) => run.length >= 8 && /\d/.test(run) && /[a-z]/i.test(run));

/** `key` is the metadata key that the text stands under, if any. */
export function redactSecrets(text: string, key = ''): string {
  if (CREDENTIAL_KEY.test(key) && OPAQUE_VALUE.test(text) && looksRandom(text)) return REDACTED;
  return text
    .replace(KNOWN, REDACTED)
    .replace(NAMED_VALUE, (whole, name: string, value: string) => (looksRandom(value) ? name + REDACTED : whole))
    .replace(URL_PASSWORD, `$1${REDACTED}`);
}
