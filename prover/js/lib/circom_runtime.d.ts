// The part of circom's runtime that this package calls.
declare module "circom_runtime" {
  export interface WitnessCalculator {
    circom_version(): number;
    calculateWTNSBin(input: object): Promise<Uint8Array>;
    calculateBinWitness(input: object): Promise<Uint8Array>;
  }

  export function WitnessCalculatorBuilder(
    code: Uint8Array,
    options: object,
  ): Promise<WitnessCalculator>;
}
