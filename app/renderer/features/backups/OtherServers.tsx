import type { OtherServerSummary } from '../../../shared/operations/clients.ts';
import { Button } from '../../ui/Button.tsx';
import { Row } from '../../ui/layout.tsx';

const KINDS: Record<OtherServerSummary['kind'], string> = {
  reference: 'Reference memory server',
  memento: 'Memento',
  'memory-mcp': 'Memory MCP',
};

/** The other memory servers that were found in the clients' configs. */
export const OtherServerRows = ({
  servers,
  onImport,
}: {
  servers: OtherServerSummary[];
  onImport: (id: string) => void;
}) =>
  servers.map(({ id, kind, name, dataFile, address }) => (
    <Row key={id} title={KINDS[kind]} hint={dataFile ?? address ?? `Set up as “${name}”, but its data was not found.`}>
      {(dataFile ?? address) && (
        <Button aria-label={`Import from ${name}`} onClick={() => onImport(id)}>
          Import…
        </Button>
      )}
    </Row>
  ));
