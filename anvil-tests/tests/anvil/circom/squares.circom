// The source of the .r1cs and .wtns files here, which circom 2.2.3 built with `--r1cs --wasm`.
// Each is named after its number of public signals, and adds one of these lines:
//
//    0: component main = Squares(2);
//    1: component main = SumOfSquares(2);
//    4: component main {public [term]} = SumOfSquares(3);
//   40: component main {public [term]} = SumOfSquares(39);
//
// In the witnesses, term[i] is -(i + 1), so that the inputs are full-width.
pragma circom 2.0.0;

template Squares(n) {
    signal input term[n];
    signal square[n];
    for (var i = 0; i < n; i++) square[i] <== term[i] * term[i];
}

template SumOfSquares(n) {
    signal input term[n];
    signal output sum;
    signal partial[n + 1];
    partial[0] <== 0;
    for (var i = 0; i < n; i++) partial[i + 1] <== partial[i] + term[i] * term[i];
    sum <== partial[n];
}
