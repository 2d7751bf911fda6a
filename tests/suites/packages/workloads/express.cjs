const express = require("express");

const app = express().use(express.json(), express.static("."));
app.post("/items/:id", (request, response) =>
  response.status(201).json([request.params, request.query, request.body]),
);
const server = app.listen(0, "127.0.0.1", async () => {
  const posted = {
    method: "POST",
    body: '{"a":1}',
    headers: { "content-type": "application/json" },
  };
  for (const [path, options] of [["/items/7?q=1", posted], ["/README.md"], ["/absent"]]) {
    const response = await fetch(`http://127.0.0.1:${server.address().port}${path}`, options);
    console.log(
      response.status,
      response.headers.get("content-type"),
      (await response.text()).slice(0, 200),
    );
  }
  server.close();
});
