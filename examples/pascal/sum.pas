program sum(output);

function squares(n: integer): integer;
var total: integer;
  procedure add(k: integer);
  begin
    total := total + k * k;
    if k > 1 then add(k - 1)
  end;
begin
  total := 0;
  add(n);
  squares := total
end;

begin
  writeln(squares(10):1)
end.
