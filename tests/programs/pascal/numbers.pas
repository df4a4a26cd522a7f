{ The standard's arithmetic and fields, and loops at the ends of their types. }
program numbers(output);
var i, n: integer; c: char; b: boolean; x: real;
begin
  for i := -7 to -5 do write(i mod 3:2, i div 3:3, i mod 4:2);
  n := 5;
  writeln(-7 mod n:3, (-7) mod n:3);
  for i := -3 to 3 do write(round(i / 2):3, trunc(i / 2):3);
  writeln(round(0.49999999999999994):2);
  writeln(abs(-3):2, sqr(-3):2, abs(-2.5):4:1, sqrt(2):9:6, odd(-3):5, pred('b'), succ(false):5);
  writeln(sin(1):9:6, cos(1):9:6, arctan(1):9:6, exp(1):9:6, ln(10):9:6);
  writeln(maxint, -maxint, 7:1, -7:1, 12345:3, true, false, true:2, 'c':3, 'text':6, 'text':2);
  x := -1234.5678;
  writeln(x, x:12, x:1, 0.0:10, 1e100:12);
  writeln(x:1:1, x:12:3, 0.5:4:1, 0.125:5:2, -0.001:6:1);
  n := 0;
  for i := maxint - 2 to maxint do n := n + 1;
  for i := -maxint + 1 downto -maxint do n := n + 10;
  for c := chr(0) to chr(255) do n := n + 100;
  for b := true downto false do n := n + 100000;
  for i := 1 to 0 do n := -1;
  writeln(n:1)
end.
