// node delay.ts PORT SERVER_PORT: a proxy that holds what is sent to the server for 2 ms.
import { connect, createServer } from 'node:net'

const [port, serverPort] = process.argv.slice(2).map(Number)
createServer({ noDelay: true }, (client) => {
  const server = connect({ port: serverPort, host: '127.0.0.1', noDelay: true })
  client.on('data', (data) => setTimeout(() => server.write(data), 2))
  server.pipe(client)
  for (const socket of [client, server])
    socket.on('error', () => {}).on('close', () => [client.destroy(), server.destroy()])
}).listen(port, '127.0.0.1', () => console.log('listening'))
