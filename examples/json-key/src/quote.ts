export interface Rate {
  zone: string;
  shipping: { base: number; perKilogram: number };
}

export function quote(rate: Rate, kilograms: number): string {
  const cost = rate.shipping.base + kilograms * rate.shipping.perKilogram;
  return `${rate.zone}: ${cost.toFixed(2)} EUR`;
}
