import { app, dialog } from 'electron';
import { messageOf } from '../../shared/errors.ts';
import { startShell } from './shell.ts';

// Not awaited: Electron does not become ready until this module has finished.
startShell().catch((error: unknown) => {
  dialog.showErrorBox('Keepsake cannot start', messageOf(error));
  app.exit(1);
});
