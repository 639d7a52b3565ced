import { quote, type Rate } from "./quote";
import rates from "./rates.json";

for (const rate of rates as Rate[]) {
  console.log(quote(rate, 3));
}
