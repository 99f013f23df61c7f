import { expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { testHome } from '../support/fixtures.ts';
import { recalled } from '../support/shapes.ts';
import { EMPTY, keptNames, stateOf, succeed, testKeepsake, vectorCounts } from './support/state.ts';
import { serverWithStory, tellStory } from './support/story.ts';

test('a reset shows its counts, backs up, and clears one workspace or all under a running server', async () => {
  const home = testHome();
  const server = await serverWithStory(home);
  const alone = await stateOf(home);
  const work = server.inWorkspace('work');
  await tellStory(work);
  await Promise.all([server.indexed(), work.indexed()]);
  const both = await stateOf(home);
  const loggedWorkspaces = async () =>
    (await testKeepsake(home).run(({ activity }) => activity.connections(9))).map(({ workspace }) => workspace);

  const [preview, blank, mistyped] = await Promise.all([
    runCli(home, ['reset']),
    runCli(home, ['reset', '--workspace', '', '--yes']),
    runCli(home, ['reset', '--workspace', 'Work', '--yes']),
  ]);
  expect(preview).toMatchObject({ code: 2, stdout: expect.stringContaining('2 memories, 4 entities and 2 relations') });
  expect(blank.code).toBe(2);
  expect(mistyped).toMatchObject({ code: 1, stderr: expect.stringMatching(/no workspace named "Work".*"work"/) });
  expect({ state: await stateOf(home), kept: keptNames(home) }).toEqual({ state: both, kept: [] });

  const { counts, safetyBackup } = await succeed(home, 'reset', '--workspace', 'work', '--yes');
  expect(counts).toMatchObject({ memories: 1, entities: 2, relations: 1 });
  expect(await stateOf(home)).toEqual(alone);
  expect(await vectorCounts(home)).toEqual([4, 1]);
  expect(await loggedWorkspaces()).toEqual(['default']);

  await succeed(home, 'reset', '--yes');
  expect(await stateOf(home)).toEqual(EMPTY);
  expect(await vectorCounts(home)).toEqual([0, 0]);
  expect(await loggedWorkspaces()).toEqual([]);
  expect(await recalled(server)).toEqual([]);

  await succeed(home, 'restore', safetyBackup.path, '--yes');
  expect(await stateOf(home)).toEqual(both);
});
