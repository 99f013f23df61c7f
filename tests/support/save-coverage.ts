// Vitest ends its workers by a signal, on which Node would write no coverage.
import { takeCoverage } from 'node:v8';
import { afterAll } from 'vitest';

afterAll(() => takeCoverage());
