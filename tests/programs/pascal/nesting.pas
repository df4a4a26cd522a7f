{ Static links across several levels, through recursion, and past the arguments that registers hold. }
program nesting(output);
var total: integer;

procedure twice(procedure act(n: integer); n: integer);
begin
  act(n);
  act(n + 1)
end;

procedure outer(depth: integer; var sum: integer);
var own: integer; scale: real;

  procedure middle(a, b, c, d, e, f, g, h, i, j: integer);
  var marks: array [1..3] of char;

    procedure inner(n: integer);
    begin
      own := own + n * j + a;
      sum := sum + depth;
      scale := scale * 1.5;
      marks[n mod 3 + 1] := chr(ord('a') + depth)
    end;

  begin
    marks[1] := '.'; marks[2] := '.'; marks[3] := '.';
    twice(inner, i);
    if depth < 3 then outer(depth + 1, own);
    writeln(depth:2, own:5, scale:7:3, ' ', marks[1], marks[2], marks[3], b + c + d + e + f + g + h:4)
  end;

begin
  own := 100 * depth;
  scale := depth;
  middle(1, 2, 3, 4, 5, 6, 7, 8, depth, 10)
end;

function isodd(n: integer): boolean; forward;
function iseven(n: integer): boolean; begin if n = 0 then iseven := true else iseven := isodd(n - 1) end;
function isodd; begin if n = 0 then isodd := false else isodd := iseven(n - 1) end;

function setfrominside: integer;
  procedure give; begin setfrominside := 42 end;
begin give end;

procedure alias(var a, b: integer);
begin
  a := a + 1;
  b := b * 2;
  a := a + 1
end;

procedure aliases;
var n: integer;
begin
  n := 5;
  alias(n, n);
  writeln(n:1)
end;

begin
  total := 0;
  outer(1, total);
  writeln(total:1, iseven(10):6, isodd(10):6, setfrominside:3);
  aliases
end.
