// Importing this holds a screen back until the styles of the wall and the replays are in.

const link = document.createElement("link");
await new Promise((settle) => {
  const href = new URL("watch.css", import.meta.url).href;
  document.head.append(Object.assign(link, { rel: "stylesheet", href, onload: settle, onerror: settle }));
});

export {};
