const CODES = { WELCOME: 10, STAFF: 25 };

export function subtotal(items) {
  return items.reduce((sum, item) => sum + item.cents * item.quantity, 0);
}

export function discounted(cents, code) {
  return Math.round((cents * (100 - CODES[code])) / 100);
}

export function shipping(cents, country) {
  if (country !== "FR") return 1290;
  return cents >= 5000 ? 0 : 490;
}

export function total(items, code, country) {
  const goods = code ? discounted(subtotal(items), code) : subtotal(items);
  return goods + shipping(goods, country);
}

export function homeQuote(cents) {
  const tax = Math.round(cents * 0.2);
  return { net: cents, tax, gross: cents + tax, label: `${cents + tax} with tax` };
}

export function bookQuote(cents) {
  const tax = Math.round(cents * 0.055);
  return { net: cents, tax, gross: cents + tax, label: `${cents + tax} with tax` };
}
