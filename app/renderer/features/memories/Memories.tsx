import { useApp } from '../../store.ts';

export function Memories() {
  const { memories, query, search, forget } = useApp();
  return (
    <section aria-labelledby="memories">
      <h2 id="memories">Memories</h2>
      <input
        type="search"
        aria-label="Search memories"
        placeholder="Search memories"
        value={query}
        onChange={(event) => void search(event.target.value)}
      />
      {memories?.length === 0 && <p>{query ? 'Nothing matches.' : 'No memories yet.'}</p>}
      <ul>
        {memories?.map(({ id, content }) => (
          <li key={id}>
            <span>{content}</span>
            <button onClick={() => void forget(id)}>Forget</button>
          </li>
        ))}
      </ul>
    </section>
  );
}
