const orders = [];

async function placeOrder(items) {
  const total = items.reduce((sum, item) => sum + item.price * item.count, 0);
  const order = { id: orders.length + 1, items, total };
  orders.push(order);
  await publish("order.placed", order);
  return order;
}
