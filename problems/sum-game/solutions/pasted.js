// Bob wins exactly when the halves are level with each ? counted as 4.5; here all is doubled.
var sumGame = function (num) {
  let lead = 0;
  for (let i = 0; i < num.length; i++) {
    const worth = num[i] === "?" ? 9 : 2 * Number(num[i]);
    lead += i < num.length / 2 ? worth : -worth;
  }
  return lead !== 0;
};
