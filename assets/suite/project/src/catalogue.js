/** Pages are numbered from 1. */
export function page(products, number, size) {
  return products.slice(number * size, (number + 1) * size);
}

export function available(products, stock) {
  return products.filter((product) => stock.qty(product.sku) > 0);
}
