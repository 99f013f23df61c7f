import { isStopWord } from '../stop-words.ts';
import { uniqueBy } from '../../lists.ts';
import { termOf, tokenize, type Token } from '../terms.ts';

const MOST_TERMS = 48;

export interface QueryTerm {
  term: string;
  weight: number;
  /** Whether a match on this term alone is worth returning. */
  isTelling: boolean;
}

/** The terms to look up. Stop words count only in a query that has nothing else. */
export function queryTerms(query: string): QueryTerm[] {
  const tokens = uniqueBy(tokenize(query), termOf);
  const isStop = ({ source }: Token) => source.split("'").every(isStopWord);
  const meaningful = tokens.filter((token) => !isStop(token));
  const hasPairs = tokens.some(({ role }) => role === 'pair');
  return (meaningful.length > 0 ? meaningful : tokens).slice(0, MOST_TERMS).map((token) => {
    const isFragment = hasPairs && token.role === 'character';
    return { term: termOf(token), weight: isFragment ? 0.3 : 1, isTelling: !isFragment };
  });
}
