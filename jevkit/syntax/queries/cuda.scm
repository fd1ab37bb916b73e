; inherits: hlsl
