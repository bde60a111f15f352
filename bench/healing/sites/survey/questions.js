const questions = {
  title: "Delivery feedback",
  pages: [
    { elements: [{ type: "text", name: "order", title: "Order number" }] },
    {
      elements: [
        { type: "text", name: "first", title: "First name" },
        { type: "text", name: "last", title: "Last name" },
        { type: "text", name: "email", title: "Email", inputType: "email", isRequired: true },
        { type: "radiogroup", name: "ontime", title: "Did the parcel come on time?", choices: ["Yes", "No"] },
        { type: "radiogroup", name: "intact", title: "Was the parcel intact?", choices: ["Yes", "No"] },
        { type: "checkbox", name: "contact", title: "How may we reach you?", choices: ["Phone", "Post", "Text message"] },
        { type: "rating", name: "stars", title: "How do you rate the courier?" },
        { type: "matrix", name: "quality", title: "Rate each part", columns: ["Poor", "Fair", "Good"], rows: ["Packing", "Speed", "Price"] },
        { type: "comment", name: "remarks", title: "Anything else?" },
      ],
    },
    { elements: [{ type: "comment", name: "wishes", title: "What should we sell next?" }] },
  ],
};
