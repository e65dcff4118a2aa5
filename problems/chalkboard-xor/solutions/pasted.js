// Alice wins at once if the XOR is 0, and with an even count she always has a safe move.
var xorGame = function (nums) {
  return nums.length % 2 === 0 || nums.reduce((a, b) => a ^ b) === 0;
};
