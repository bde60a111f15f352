const buttons = ("font fontSize formatBlock bold underline italic strike subscript superscript fontColor hiliteColor removeFormat " +
  "indent outdent align horizontalRule list table link image video fullScreen showBlocks codeView preview print").split(" ");
