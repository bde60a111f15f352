const text = (title) => ({ type: "string", title });
const address = (title) => ({ type: "object", title, format: "grid", properties: { calle: text("Calle"), ciudad: text("Ciudad") } });
const options = {
  schema: {
    type: "object", title: "Pedido", required: ["nombre", "correo"],
    properties: {
      nombre: text("Nombre"),
      correo: { ...text("Correo electrónico"), format: "email", description: "Solo para el recibo" },
      pago: { ...text("Forma de pago"), enum: ["Tarjeta", "Transferencia"] },
      regalo: { type: "boolean", title: "Envolver para regalo", format: "checkbox" },
      envio: address("Dirección de envío"),
      factura: address("Dirección de facturación"),
      lineas: {
        type: "array", title: "Artículos", format: "table",
        items: { type: "object", title: "Artículo", properties: { libro: { ...text("Libro"), enum: ["Atlas", "Poemas"] }, unidades: { type: "integer", title: "Unidades" }, nota: text("Nota") } },
      },
    },
  },
  startval: {
    nombre: "", correo: "", pago: "Tarjeta", regalo: false, envio: { calle: "", ciudad: "" }, factura: { calle: "", ciudad: "" },
    lineas: [{ libro: "Atlas", unidades: 1, nota: "" }],
  },
};
