// A circuit for circom 1, whose witnesses come from another part of the runtime.
template Product() {
    signal private input factors[2];
    signal output product;
    product <== factors[0] * factors[1];
}

component main = Product();
