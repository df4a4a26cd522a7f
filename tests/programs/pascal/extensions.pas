program Everyday;  // no parameters
var count_so_far: longint;
const limit = 2 * 5;
type short = string[4];
var s, t: string; cut: short; i, code: integer; x: real;

function strlen(text: string): longint; external;
function magnitude(n: integer): integer; cdecl; external name 'abs';

function first_above(n: integer): integer;
var i: integer;
begin
  for i := 1 to limit do
    if i * i > n then exit(i);
  first_above := -1
end;

function doubled(part: string): string;
begin
  part := part + part;
  doubled := part
end;

{ The new words are not reserved. }
procedure old_style;
var break, string, otherwise: integer;
begin
  break := 1; string := 2; otherwise := 3;
  writeln(break + string + otherwise:1)
end;

begin
  count_so_far := 0;
  for i := 1 to limit do begin
    if odd(i) then continue;
    if i > 6 then break;
    inc(count_so_far, i); dec(count_so_far)
  end;
  writeln(count_so_far:1, first_above(20):2, first_above(200):3);
  for i := 1 to 4 do
    case i of
      1: write('one ');
      2..3: case i of 2: write('two ') otherwise write('more ') end
      else write('many'); writeln
    end;

  s := 'Hello'; t := s + ', ' + 'world' + '!';
  cut := t;
  writeln(t, length(t):3, ' ', cut, ' ', copy(t, 8, 5), pos('wor', t):2, pos('x', t):2, ' ', t[2]);
  insert('big ', t, 8); delete(t, 1, 7);
  writeln(upcase(t), ' ', concat(s, '-', s), ' ', doubled(s), ' ', s, s < t:5, s = 'Hello':5, s <> '':5);
  s := t + s; writeln(s);
  str(-42:5, s); val('17', i, code); write(s, i:3, code:2);
  val('2.5x', x, code); writeln(code:2);
  writeln(strlen(t):1, magnitude(-8):2);
  old_style;
  halt;
  writeln('not reached')
end.
