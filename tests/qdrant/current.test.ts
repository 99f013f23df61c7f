import { describeContract } from './contract.ts';

describeContract('1.19.0', '/points/query');
