/// <reference types="vite/client" />

interface Window {
  /** Put there by the desktop shell's preload script. Absent in a browser. */
  keepsake?: import('../shared/operations/events.ts').Bridge;
}
