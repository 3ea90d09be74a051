// Normalization of queries and patterns, with the equivalences that apply when data are read.
import { data } from "./data.js";

const EQUIVALENTS = Object.entries(data.ipaEquivalents);
// An escape sequence, a group opener, a character class, or one character with its diacritics.
const PATTERN_TOKEN =
  /\\[pPu]\{[^}]*\}|\\.|\(\?[:=!]|\[(?<negation>\^?)(?<members>(?:\\.|[^\]\\])*)\]|\p{L}\p{M}*|./gsu;
const CLASS_MEMBER = /\\[pPu]\{[^}]*\}|\\.|.-.|.\p{M}*/gsu;

/** Return `text` in NFD without tie bars, with one spelling for equivalent characters. */
export const normalizeForm = (text) =>
  EQUIVALENTS.reduce((result, [from, to]) => result.replaceAll(from, to), text.normalize("NFD"))
    .replaceAll("\u0361", "")
    .replace(/['‘]/g, "ʼ")
    .replace(/[\s_]/g, " ");

/** Normalize `text` like a form, and remove case, diacritics and repeated spaces. */
export const normalizeSearchText = (text) =>
  normalizeForm(text.toLowerCase())
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/ +/g, " ")
    .trim();

const normalizeLiteral = (token) => (token.startsWith("\\") ? token : normalizeForm(token));
const isSingleCharacter = (text) => [...text].length === 1;

/** A member such as ʧ expands to several characters, so it becomes an alternative of the class. */
function normalizeCharacterClass(negation, members) {
  const [characters, sequences] = [[], []];
  for (const member of members.match(CLASS_MEMBER) ?? []) {
    const normalized = normalizeLiteral(member);
    if (/^(\\|.-.$)/su.test(member)) characters.push(member);
    else if (normalized) (isSingleCharacter(normalized) ? characters : sequences).push(normalized);
  }
  const characterClass = `[${negation}${characters.join("")}]`;
  if (!sequences.length) return characterClass;
  return negation
    ? `(?:(?!${sequences.join("|")})${characterClass})`
    : `(?:${[...sequences, characterClass].join("|")})`;
}

/** Compile `text` to match the output of `normalizeForm`, or return null if it is invalid. */
export function compilePattern(text) {
  const source = text.replace(PATTERN_TOKEN, (token, negation, members) => {
    if (members != null) return normalizeCharacterClass(negation, members);
    if (/^(\\|\(\?)/.test(token)) return token;
    const normalized = normalizeForm(token);
    return isSingleCharacter(normalized) ? normalized : `(?:${normalized})`;
  });
  try {
    return new RegExp(source, "u");
  } catch {
    return null;
  }
}
