// Wrong: it weighs even positions against odd ones, not half against half. It fails on 0011.
var sumGame = function (num) {
  let lead = 0;
  for (let i = 0; i < num.length; i++) {
    const worth = num[i] === "?" ? 9 : 2 * Number(num[i]);
    lead += i % 2 === 0 ? worth : -worth;
  }
  return lead !== 0;
};
