// Stands in for a model, so that the example needs no key.
export default () => "Acme's completed orders add up to ¥1,280.00.";
