import { describeContract } from './contract.ts';

describeContract('1.9.3', '/points/search');
