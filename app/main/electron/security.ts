import { app, protocol, session, type IpcMainEvent, type IpcMainInvokeEvent } from 'electron';
import { readAsset } from '../web/assets.ts';

const SCHEME = 'keepsake';
export const APP_URL = `${SCHEME}://app/`;

const isAppUrl = (url: string | undefined) => url?.startsWith(APP_URL) === true;

export const isFromApp = ({ senderFrame }: IpcMainEvent | IpcMainInvokeEvent): boolean => isAppUrl(senderFrame?.url);

/** Must run before the app is ready. */
export function confinePages(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
  app.on('web-contents-created', (_event, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.on('will-navigate', (event) => {
      // The page may reload itself.
      if (!isAppUrl(event.url)) event.preventDefault();
    });
  });
}

/** The copy buttons need this one. */
const isAllowed = (permission: string) => permission === 'clipboard-sanitized-write';

export function serveScreens(): void {
  protocol.handle(SCHEME, async ({ url }) => {
    const asset = isAppUrl(url) && (await readAsset(new URL(url).pathname));
    return asset ? new Response(asset.body, { headers: asset.headers }) : new Response(null, { status: 404 });
  });
  const { defaultSession } = session;
  defaultSession.setPermissionRequestHandler((_contents, permission, answer) => answer(isAllowed(permission)));
  defaultSession.setPermissionCheckHandler((_contents, permission) => isAllowed(permission));
  // Outside macOS, the spell checker downloads its dictionaries.
  if (process.platform !== 'darwin') defaultSession.setSpellCheckerLanguages([]);
}
