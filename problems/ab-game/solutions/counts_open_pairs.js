// Wrong: takes every mixed pair with a gap for one move, as if a gap had to be closed at once.
function aWins(row) {
  let lead = 0;
  let open = 0;
  for (const [, letter, gap, partner] of row.matchAll(/([AB])(\.*)([AB]?)/g)) {
    if (!partner || partner === letter) lead += letter === "A" ? gap.length : -gap.length;
    else if (gap.length > 0) open++;
  }
  return lead + (open % 2) > 0;
}

const rows = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).slice(1);
console.log(rows.map((row) => (aWins(row) ? "A" : "B")).join("\n"));
