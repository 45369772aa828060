pragma circom 2.0.0;

// Raises `secret`, plus each step, to the fifth power again and again. `limit` must exceed `small`.
template Chain(steps) {
    signal input secret;
    signal input step[2][2];
    signal input small;
    signal input limit;
    signal output end;

    signal value[steps + 1];
    signal square[steps];
    signal fourth[steps];
    value[0] <== secret;
    for (var i = 0; i < steps; i++) {
        var sum = value[i] + step[i % 2][(i \ 2) % 2];
        square[i] <== sum * sum;
        fourth[i] <== square[i] * square[i];
        value[i + 1] <== fourth[i] * sum;
    }
    end <== value[steps];

    signal bit[8];
    var room = 0;
    for (var i = 0; i < 8; i++) {
        bit[i] <-- ((limit - small - 1) >> i) & 1;
        bit[i] * (bit[i] - 1) === 0;
        room += bit[i] * (1 << i);
    }
    room === limit - small - 1;
}

component main {public [limit]} = Chain(60);
