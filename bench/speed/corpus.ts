// Invented notes, the same on every run. Common words recur as in real notes, and each entity has one rare word.
const words = (text: string) => text.split(/\s+/);

const PEOPLE =
  words(`Ana Bao Chen Dara Elif Femi Gita Hugo Ines Jun Kofi Lena Mai Noor Omar Pia Quinn Ravi Sara Tomas Uma
  Vera Wen Ximena Yuki Zane Abel Bruno Cleo Dmitri Esme Farid Greta Hana Ivo Jade Kenji Lars Mira Nils`);
const VERBS =
  words(`reviewed ordered repaired cancelled painted rented measured borrowed designed tested sold cleaned moved
  photographed insured replaced upgraded translated sketched lost found recommended rejected shipped audited installed
  delayed approved documented inspected restored donated packed compared rebuilt booked weighed labelled returned hid`);
const ADJECTIVES =
  words(`old noisy cheap fragile blue seasonal legacy wooden portable urgent shared broken spare encrypted
  organic annual tiny heavy antique wireless public frozen handmade offline spicy digital rusty quiet formal weekly`);
const THINGS =
  words(`invoice bicycle database violin router passport cabinet compiler greenhouse tent contract telescope
  dashboard kettle mortgage canoe firewall recipe piano scanner budget sofa pipeline camera thesis oven backup ladder
  mural spreadsheet drone aquarium keyboard lease sculpture server quilt microscope playlist furnace roadmap helmet
  vaccine podcast tractor certificate mattress library beehive printer sailboat survey guitar cache wardrobe engine
  newsletter stroller kiln manuscript antenna fridge schema trophy`);
const OCCASIONS =
  words(`wedding audit launch marathon holiday migration concert exam renovation harvest interview festival
  hackathon funeral conference surgery election auction workshop storm rehearsal merger picnic inspection reunion
  outage tournament retreat graduation expedition`);
const PLACES =
  words(`Hanoi Lisbon Nairobi Osaka Denver Lima Oslo Cairo Perth Quebec Delhi Seoul Porto Tunis Bergen Austin
  Bogota Dublin Accra Kyoto Naples Riga Sydney Taipei Zurich`);
const TYPES = words('person project service place product');

/** In every entity. */
export const COMMON_WORD = 'tracked';
const OBSERVATIONS_EACH = 5;

/** A well-mixed number for each pair. */
export function scatter(index: number, salt: number): number {
  let mixed = Math.imul(index + 1, 0x9e3779b1) ^ Math.imul(salt + 1, 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 15), 0x2c1b3c6d);
  mixed = Math.imul(mixed ^ (mixed >>> 12), 0x297a2d39);
  return (mixed ^ (mixed >>> 15)) >>> 0;
}

function partsOf(index: number) {
  const [who, did, sort, thing, occasion, place] = [PEOPLE, VERBS, ADJECTIVES, THINGS, OCCASIONS, PLACES].map(
    (list, salt) => list[scatter(index, salt) % list.length],
  );
  return { who, did, sort, thing, occasion, place };
}

export function note(index: number): string {
  const { who, did, sort, thing, occasion, place } = partsOf(index);
  return `${who} ${did} the ${sort} ${thing} before the ${occasion} in ${place}`;
}

export function question(index: number): string {
  const { did, thing, occasion } = partsOf(index);
  return `Who ${did} a ${thing} for the ${occasion}?`;
}

export const entityName = (index: number): string => `${partsOf(index).thing}-${index}`;

export const rareWord = (index: number): string =>
  `${scatter(index, 9).toString(36)}${scatter(index, 10).toString(36)}`;

export const entity = (index: number) => ({
  name: entityName(index),
  entityType: TYPES[index % TYPES.length] ?? '',
  observations: [
    `Is ${COMMON_WORD} as ${rareWord(index)}`,
    ...Array.from({ length: OBSERVATIONS_EACH - 1 }, (_, at) => note(index * OBSERVATIONS_EACH + at)),
  ],
});

/** Each entity points at an earlier one. */
export const relation = (index: number) => ({
  from: entityName(index),
  to: entityName(scatter(index, 11) % (index + 1)),
  relationType: 'depends_on',
});
