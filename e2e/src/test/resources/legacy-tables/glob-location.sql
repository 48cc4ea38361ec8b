-- A Spark JSON table over year and month folders, reached through wildcards in its location.
-- finding: WILDCARD_LOCATION
-- outcome: refusal allowed
SHELL mkdir -p t/2024/01 t/2024/02 && echo '{"id":1}' > t/2024/01/a.json && echo '{"id":2}' > t/2024/02/b.json;
CREATE TABLE ${t} (id INT) USING json LOCATION '${dir}/t/*/*';
