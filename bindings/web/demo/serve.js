// Serves the package's folder to this machine alone, for the demo page.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";

const types = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

export function serve(port) {
  const server = createServer(async (request, response) => {
    try {
      // A URL's path has no "..", so it cannot lead out of the folder.
      const path = new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html");
      const body = await readFile(new URL(`..${path}`, import.meta.url));
      response.writeHead(200, { "content-type": types[extname(path)] ?? "text/plain" }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  return new Promise((resolve) => server.listen(port, "127.0.0.1", () => resolve(server)));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  await serve(8000);
  console.log("Open http://127.0.0.1:8000/demo/");
}
