export class Stock {
  constructor(counts) {
    this.counts = new Map(Object.entries(counts));
  }

  qty(sku) {
    return this.counts.get(sku) ?? 0;
  }

  async sell(sku, amount, charge) {
    const left = this.qty(sku);
    if (left < amount) throw new Error(`only ${left} of ${sku} left`);
    await charge();
    this.counts.set(sku, left - amount);
  }
}
