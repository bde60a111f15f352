const buttons = ("fullscreen bold italic underline strikeThrough subscript superscript fontFamily fontSize paragraphFormat align formatOL formatUL " +
  "outdent indent quote insertLink insertImage insertVideo insertFile insertTable emoticons insertHR selectAll clearFormatting print html").split(" ");
