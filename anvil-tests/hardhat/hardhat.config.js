// A node that stands in for Sepolia, under the rules that Sepolia has.
export default {
  networks: {
    node: {
      type: "edr-simulated",
      chainId: 11155111,
      hardfork: "amsterdam",
      // Under these rules geth limits a transaction only by the block.
      transactionGasCap: false,
      blockGasLimit: 60_000_000,
      // Gas is cheap enough for the usual stake from the first block on.
      initialBaseFeePerGas: 1_000_000,
      mining: { auto: false, interval: 50 },
      allowBlocksWithSameTimestamp: true,
    },
  },
};
