const fs = require("fs");
const action = fs.readFileSync("/dev/stdin", "utf8").trim();
const depth = (left) => (left ? 1 + depth(left - 1) : 0);

if (action === "ordinary") {
  const file = require("os").tmpdir() + "/note";
  fs.writeFileSync(file, "ok 예");
  setTimeout(() => fs.readFile(file, "utf8", (error, text) => console.log(text)), 10);
} else if (action === "deep") {
  console.log(depth(1000000));
} else if (action === "crash") {
  console.log(new Array(-1));
} else {
  const held = [];
  for (let n = action === "grow" ? 1024 : 300; n--; ) held.push(new Array(1 << 17).fill(0.5));
}
