grammar Sums;
sum: sum ('*' | '/') sum | sum ('+' | '-') sum | '(' sum ')' | NUMBER;
NUMBER: [0-9]+;
SPACE: [ \n]+ -> skip;
