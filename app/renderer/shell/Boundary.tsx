import { Component, type ReactNode } from 'react';
import { messageOf } from '../../shared/errors.ts';
import { Failure } from '../ui/states.tsx';

interface Props {
  /** When it changes, the screen is tried again. */
  revision: number;
  children: ReactNode;
}

/** A fault in one screen leaves the sidebar and the other screens working. */
export class Boundary extends Component<Props, { failure?: string; revision?: number }> {
  override state: { failure?: string; revision?: number } = {};

  static getDerivedStateFromError = (error: unknown) => ({ failure: messageOf(error) });

  static getDerivedStateFromProps = ({ revision }: Props, state: { revision?: number }) =>
    revision === state.revision ? null : { revision, failure: undefined };

  override render() {
    return this.state.failure ? <Failure message={this.state.failure} /> : this.props.children;
  }
}
