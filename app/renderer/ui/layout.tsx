import type { ReactNode } from 'react';

interface PageProps {
  title: string;
  subtitle?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export const Page = ({ title, subtitle, actions, children }: PageProps) => (
  <>
    <div className="page-head">
      <h1>{title}</h1>
      <span className="grow muted clip">{subtitle}</span>
      {actions}
    </div>
    {children}
  </>
);

/** A page that reads from top to bottom. */
export const Sheet = ({ children }: { children: ReactNode }) => (
  <div className="sheet">
    <div className="sheet-column">{children}</div>
  </div>
);

export const Section = ({ title, subtitle, actions, children }: PageProps) => (
  <section className="section" aria-label={title}>
    <div className="section-head">
      <div className="grow">
        <h2>{title}</h2>
        {subtitle && <p className="muted">{subtitle}</p>}
      </div>
      {actions}
    </div>
    {children}
  </section>
);

interface RowProps {
  title: ReactNode;
  hint?: ReactNode;
  lead?: ReactNode;
  /** Takes the whole width, under the rest. */
  below?: ReactNode;
  children?: ReactNode;
}

/** A line of a card: what it is on the left, and its controls on the right. */
export const Row = ({ title, hint, lead, below, children }: RowProps) => (
  <li className="card-row">
    <div className="card-line">
      {lead}
      <div className="grow">
        <div className="card-title">{title}</div>
        {hint && <div className="muted">{hint}</div>}
      </div>
      {children}
    </div>
    {below}
  </li>
);

export const Card = ({ children }: { children: ReactNode }) => <ul className="card">{children}</ul>;

/** Names and values. One with no value is left out. */
export const Properties = ({ entries }: { entries: Record<string, ReactNode> }) => (
  <dl className="properties">
    {Object.entries(entries).map(
      ([name, value]) =>
        value && (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ),
    )}
  </dl>
);
