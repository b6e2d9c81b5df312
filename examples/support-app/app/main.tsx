import { createRoot } from 'react-dom/client'
import { Chat } from './chat.tsx'

const customer = await (await fetch('/api/me')).text()

createRoot(document.querySelector('#app') as Element).render(
  <>
    <header>
      <h1>Fernhill Outdoors</h1>
      <form method="post" aria-label="Sign in">
        {['Alice', 'Bob'].map((name) => (
          <button
            key={name}
            type="submit"
            formAction={`/sign-in/${name.toLowerCase()}`}
            aria-pressed={name.toLowerCase() === customer}
          >
            {name}
          </button>
        ))}
      </form>
    </header>
    {customer ? (
      <Chat customer={customer} />
    ) : (
      <p className="hint">Sign in as Alice or Bob to ask about an order.</p>
    )}
  </>,
)
