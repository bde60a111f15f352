// Version 5 expects a bundler. This gives it the modules that drawing the form needs.
const jsx = (type, props, key) => React.createElement(type, key === undefined ? props : { ...props, key });
const modules = {
  react: React,
  "react/jsx-runtime": { jsx, jsxs: jsx, Fragment: React.Fragment },
  "react-is": { isForwardRef: () => false, isMemo: () => false },
};
const require = (name) => name.startsWith("lodash/") ? _[name.slice("lodash/".length)] : modules[name];
const module = {};
let exports = modules["@rjsf/utils"] = {};
