// Holds traffic to Qdrant's published OpenAPI file for one version.
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Ajv } from 'ajv';
import { CHECKOUT } from '../../support/home.ts';

export const VERSIONS = ['1.19.0', '1.9.3'] as const;
export type Version = (typeof VERSIONS)[number];

const folder = () => process.env.KEEPSAKE_TEST_QDRANT_OPENAPI || resolve(CHECKOUT, '../shared/data');
const fileOf = (version: Version) => join(folder(), `qdrant-openapi-${version}.json`);

export const hasOpenApi = (): boolean => VERSIONS.every((version) => existsSync(fileOf(version)));

export const NO_OPENAPI =
  "Qdrant's OpenAPI files were not found, so traffic with its stand-in is not validated. Set " +
  `KEEPSAKE_TEST_QDRANT_OPENAPI to a folder that holds ${VERSIONS.map((v) => `qdrant-openapi-${v}.json`).join(' and ')}.`;

/** Turns OpenAPI 3.0's `nullable` into JSON Schema, and refuses unknown keys, which the server would ignore. */
function strictly(node: any): any {
  if (Array.isArray(node)) return node.map(strictly);
  if (node === null || typeof node !== 'object') return node;
  const { nullable, ...rest } = node;
  const schema = Object.fromEntries(Object.entries(rest).map(([key, value]) => [key, strictly(value)]));
  if (schema.type === 'object' && schema.properties) schema.additionalProperties ??= false;
  if (nullable !== true) return schema;
  return schema.type || schema.anyOf || schema.allOf ? { anyOf: [schema, { type: 'null' }] } : { type: 'null' };
}

export interface Exchange {
  method: string;
  /** As the file writes it: `/collections/{collection_name}`. */
  path: string;
  query: URLSearchParams;
  body: unknown;
}

/** Each method gives what is wrong, if anything is. */
export function openApi(version: Version) {
  const spec = strictly(JSON.parse(readFileSync(fileOf(version), 'utf8')));
  const ajv = new Ajv({ strict: false, validateFormats: false, validateSchema: false, inlineRefs: false });
  ajv.addSchema(spec, 'qdrant');

  function validatorOf(method: string, path: string, part: string) {
    const operation = `${encodeURIComponent(path.replaceAll('/', '~1'))}/${method}`;
    return ajv.getSchema(`qdrant#/paths/${operation}/${part}/content/application~1json/schema`);
  }

  function check({ method, path }: Exchange, part: string, value: unknown): string | undefined {
    const validate = validatorOf(method, path, part);
    if (!validate) return `${method} ${path} has no ${part}`;
    return validate(value) ? undefined : `${method} ${path} ${part}: ${ajv.errorsText(validate.errors)}`;
  }

  return {
    /** Compiling on first use would stall the stand-in for long enough to look hung. */
    prepare(method: string, path: string): void {
      if (!spec.paths[path]?.[method]) return;
      for (const part of ['requestBody', 'responses/200']) void validatorOf(method, path, part)?.(undefined);
    },
    request(exchange: Exchange): string | undefined {
      const { method, path, query, body } = exchange;
      const operation = spec.paths[path]?.[method];
      if (!operation) return `Qdrant ${version} has no ${method} ${path}`;
      const unknown = [...query.keys()].find((key) => !operation.parameters?.some(({ name }: any) => name === key));
      if (unknown) return `${method} ${path} takes no ?${unknown}`;
      return body === undefined && !operation.requestBody ? undefined : check(exchange, 'requestBody', body);
    },
    reply: (exchange: Exchange, status: number, body: unknown) =>
      check(exchange, `responses/${status === 200 ? 200 : '4XX'}`, body),
  };
}
