SELECT name FROM staff WHERE name = 'BO' || age > 40 && !active
SELECT name FROM staff WHERE name = "bo" # a comment
SELECT `name` AS 'who', age 'old' FROM staff
SELECT DISTINCT UPPER(name) FROM staff WHERE name <> 'ann lee'
SELECT COUNT(DISTINCT name), COUNT(DISTINCT age), COUNT(age), COUNT(*) FROM staff
SELECT COUNT(DISTINCT age, dept) FROM staff
SELECT COUNT(*) FROM staff GROUP BY name
SELECT title FROM dept ORDER BY title
SELECT id FROM staff ORDER BY age, id
SELECT id FROM staff ORDER BY age DESC, id
SELECT id FROM staff ORDER BY age NULLS FIRST, id DESC
SELECT id FROM staff WHERE name LIKE 'b%' OR name LIKE '_三' OR name LIKE '%\_5\%'
SELECT id FROM staff WHERE name NOT LIKE '%!%' ESCAPE '!'
SELECT id FROM staff WHERE name ILIKE 'B_'
SELECT id FROM staff WHERE code LIKE '%1' OR code = 'b22 '
SELECT id FROM staff WHERE age LIKE '3%'
SELECT id FROM staff WHERE born LIKE '1994%'
SELECT id FROM staff WHERE name IN ('BO', 'x') AND age NOT IN (41, 1)
SELECT id FROM staff WHERE BINARY name = 'bo'
SELECT id FROM staff WHERE name REGEXP '^[a-b]' AND name NOT REGEXP 'o$'
SELECT id FROM staff WHERE name ~ '^[[:upper:]]' OR name ~* '^BO$'
SELECT id FROM staff WHERE code = 12 OR age = '41'
SELECT id FROM staff WHERE age = '41' OR pay > '100'
SELECT age / 4, age % 7, -age % 7, age * 1.5, pay / 3, score / 2 FROM staff
SELECT age DIV 4, age MOD 4, age / 0, 1 / 3 * 3, 5 XOR 0 FROM staff
SELECT id FROM staff WHERE pay = 0.1 + 0.2 OR pay - 100 = 0.1 OR pay * 3 = 600.6
SELECT AVG(age), AVG(pay), SUM(pay), SUM(age), MIN(name), MAX(born), AVG(score) FROM staff
SELECT ROUND(pay), ROUND(pay, 1), ROUND(age, -1), ROUND(score), ROUND(2.675, 2), ROUND(age / 7.0, 2) FROM staff
SELECT ROUND(score, 1) FROM staff
SELECT TRUNCATE(pay, 1), FORMAT(pay * 100, 1), CEIL(pay), FLOOR(-pay) FROM staff
SELECT TRUNC(pay, 1), age ^ 2, SIGN(age - 30), ABS(-pay), SQRT(age), POWER(2, id), MOD(age, 7) FROM staff
SELECT CONCAT(name, ':', pay, '/', age), CONCAT_WS('-', name, age, born) FROM staff
SELECT name || '-' || age, pay::text, age::numeric / 4, '12'::int + 1, seen::date, pay::int FROM staff
SELECT CAST(pay AS SIGNED), CAST(code AS UNSIGNED), CAST(age AS CHAR), CONVERT(pay, DECIMAL(6, 1)) FROM staff
SELECT CAST(age AS INT), CAST(pay AS DECIMAL(6, 1)), CAST(seen AS DATE) FROM staff
SELECT LENGTH(name), CHAR_LENGTH(name), LEFT(name, 2), RIGHT(name, 1), REVERSE(name), LOWER(name) FROM staff
SELECT SUBSTRING(name, 2, 3), SUBSTR(name, -2), SUBSTRING(name FROM 0 FOR 2), REPLACE(name, 'b', 'x') FROM staff
SELECT TRIM('  a '), TRIM(LEADING '0' FROM code), LPAD(name, 4, '*'), POSITION('o' IN name) FROM staff
SELECT INSTR(name, 'B'), LOCATE('e', name, 7), SUBSTRING_INDEX(name, ' ', -1), FIND_IN_SET('bo', 'a,BO') FROM staff
SELECT INITCAP(name), SPLIT_PART(name, ' ', 2), STRPOS(name, 'o') FROM staff
SELECT IF(age > 29, 'old', 'young'), IFNULL(pay, 0), IFNULL(age, 'none'), ISNULL(age) FROM staff
SELECT COALESCE(age, 0), NULLIF(age, 30), GREATEST(age, 35), LEAST(pay, 50) FROM staff
SELECT CASE WHEN age >= 40 THEN 'a' WHEN age >= 30 THEN 'b' ELSE 'c' END, CASE name WHEN 'BO' THEN 1 END FROM staff
SELECT YEAR(born), MONTH(born), DAY(born), DAYOFWEEK(born), WEEKDAY(born), HOUR(seen), LAST_DAY(born) FROM staff
SELECT EXTRACT(YEAR FROM born), EXTRACT(MONTH FROM seen), born + INTERVAL '1' MONTH, DATE(seen) FROM staff
SELECT DATEDIFF(seen, born), TIMESTAMPDIFF(YEAR, born, '2024-02-28'), TIMESTAMPDIFF(MONTH, seen, born) FROM staff
SELECT DATE_ADD(born, INTERVAL 1 YEAR), DATE_SUB(seen, INTERVAL 90 MINUTE), ADDDATE(born, 3), TO_DAYS(born) FROM staff
SELECT DATE_FORMAT(seen, '%Y年%c月%e日 %H:%i'), MONTHNAME(born), STR_TO_DATE('04/07/1994', '%d/%m/%Y') FROM staff
SELECT TO_CHAR(seen, 'YYYY-MM-DD HH24:MI'), DATE_PART('dow', born), born - DATE '1990-01-01', born + 30 FROM staff
SELECT DATE_TRUNC('month', seen), seen - INTERVAL '2 days' FROM staff
SELECT id FROM staff WHERE born BETWEEN '1994-1-1' AND '1994/12/31' OR seen = '2024-03-01'
SELECT id FROM staff WHERE seen <= '2024-02-29' AND born < seen AND born >= '19900101'
SELECT id FROM staff WHERE YEAR(CURDATE()) - YEAR(born) > 5 AND seen < NOW()
SELECT id FROM staff WHERE active
SELECT id FROM staff WHERE active = 1
SELECT id FROM staff WHERE active IS NOT TRUE OR age IS NULL
SELECT id FROM staff WHERE age <=> NULL OR age = NULL
SELECT id FROM staff WHERE age IS DISTINCT FROM 30
SELECT id FROM staff WHERE 20 < age < 35
SELECT id FROM staff WHERE age = 30 OR 41
SELECT id FROM staff WHERE NOT age BETWEEN 26 AND 35 AND NOT name = 'x'
SELECT id FROM staff WHERE age > ALL (SELECT age FROM staff WHERE dept = 1 AND id < 2)
SELECT id FROM staff WHERE age >= ALL (SELECT age FROM staff) OR pay < ANY (SELECT budget FROM dept WHERE id = 4)
SELECT id FROM staff WHERE age > ALL (SELECT age FROM staff WHERE id < 0) AND name > SOME (SELECT title FROM dept)
SELECT id FROM dept WHERE id NOT IN (SELECT dept FROM staff)
SELECT id FROM dept WHERE id <> ALL (SELECT dept FROM staff WHERE dept IS NOT NULL)
SELECT id FROM staff WHERE age = ANY (ARRAY[25, 41])
SELECT who FROM marks WHERE (course, mark) IN (SELECT course, MAX(mark) FROM marks GROUP BY course)
SELECT who FROM marks WHERE (who, course) IN ((1, 'DB'), (2, 'os'))
SELECT id FROM staff WHERE age = (SELECT age FROM staff WHERE dept = 1)
SELECT id FROM staff WHERE age IN (SELECT age, id FROM staff)
SELECT title FROM dept d WHERE NOT EXISTS (SELECT * FROM staff s WHERE s.dept = d.id)
SELECT title, (SELECT COUNT(*) FROM staff WHERE dept = dept.id) AS n FROM dept ORDER BY n DESC, id
SELECT who FROM marks GROUP BY who HAVING COUNT(*) >= ALL (SELECT COUNT(*) FROM marks GROUP BY who)
SELECT who FROM marks GROUP BY who HAVING AVG(mark) = (SELECT MAX(a) FROM (SELECT AVG(mark) a FROM marks GROUP BY who) x)
SELECT who, AVG(mark) AS a FROM marks GROUP BY who HAVING a > 70 ORDER BY a
SELECT who, SUM(mark >= 70), SUM(CASE WHEN mark >= 70 THEN 1 ELSE 0 END) / COUNT(*) FROM marks GROUP BY 1
SELECT who, COUNT(*) FILTER (WHERE mark > 70) FROM marks GROUP BY who
SELECT who FROM marks WHERE COUNT(*) > 1 GROUP BY who
SELECT MAX(AVG(mark)) FROM marks GROUP BY who
SELECT who, course, MAX(mark) FROM marks GROUP BY who
SELECT who, MAX(mark) FROM marks
SELECT who FROM marks GROUP BY who HAVING mark > 60
SELECT who, mark FROM marks HAVING mark > 70
SELECT s.id, name, COUNT(mark) FROM staff s LEFT JOIN marks ON who = s.id GROUP BY s.id
SELECT name, COUNT(mark) FROM staff s JOIN marks ON who = s.id GROUP BY who
SELECT age + 1 AS next, COUNT(*) FROM staff GROUP BY next
SELECT age + 1, COUNT(*) FROM staff GROUP BY age + 1 ORDER BY COUNT(*) DESC, 1
SELECT age + 1 AS next FROM staff WHERE next > 31
SELECT age AS a FROM staff WHERE id < 4 ORDER BY a + id
SELECT DISTINCT dept FROM staff ORDER BY age
SELECT dept, GROUP_CONCAT(name ORDER BY id DESC SEPARATOR '; '), GROUP_CONCAT(DISTINCT age) FROM staff GROUP BY dept
SELECT dept, STRING_AGG(name, ', ' ORDER BY id), BOOL_OR(active) FROM staff GROUP BY dept
SELECT STDDEV(age), VAR_POP(age), VARIANCE(pay) FROM staff
SELECT name, title FROM staff RIGHT JOIN dept ON dept = dept.id
SELECT name, title FROM staff FULL OUTER JOIN dept ON dept = dept.id
SELECT * FROM dept JOIN staff USING (id) WHERE id < 3
SELECT * FROM dept NATURAL RIGHT JOIN staff
SELECT id FROM staff JOIN dept ON dept = dept.id
SELECT s.id FROM staff s JOIN dept d ON s.dept = d.id ORDER BY id
SELECT staff.id FROM staff s
SELECT COUNT(*) FROM staff JOIN dept
SELECT COUNT(*) FROM staff LEFT JOIN dept WHERE dept = dept.id
SELECT COUNT(*) FROM staff s, marks m JOIN dept d ON d.id = s.dept
SELECT COUNT(*) FROM staff s JOIN dept d JOIN marks m ON d.id = s.dept AND m.who = s.id
SELECT COUNT(*) FROM (staff s JOIN dept d ON d.id = s.dept) JOIN marks m ON m.who = s.id
SELECT a.id, b.id FROM staff a, staff b WHERE a.name = b.name AND a.id < b.id
SELECT * FROM (SELECT age FROM staff)
SELECT x.* FROM (SELECT * FROM staff s JOIN dept d ON s.dept = d.id) x
SELECT COUNT(*) FROM (SELECT name FROM staff UNION SELECT 'BO' UNION SELECT title FROM dept) x
SELECT id, name FROM staff WHERE id < 3 UNION ALL SELECT id, title FROM dept WHERE id = 3 ORDER BY id DESC LIMIT 2
(SELECT id FROM staff ORDER BY id DESC LIMIT 1) UNION (SELECT id FROM dept ORDER BY id LIMIT 1)
SELECT id FROM staff EXCEPT SELECT id FROM dept INTERSECT SELECT who FROM marks
SELECT id FROM staff UNION SELECT title FROM dept
SELECT id FROM staff ORDER BY id LIMIT 1, 2
SELECT id FROM staff ORDER BY id LIMIT 2 OFFSET 1
SELECT id FROM staff ORDER BY id OFFSET 1 ROWS FETCH FIRST 2 ROWS ONLY
SELECT TOP 1 id FROM staff
SELECT id FROM staff WHERE id IN (SELECT who FROM marks ORDER BY who LIMIT 1)
SELECT DISTINCT ON (who) who, course FROM marks ORDER BY who, mark DESC
SELECT who, RANK() OVER (PARTITION BY course ORDER BY mark DESC), SUM(mark) OVER (ORDER BY who, course) FROM marks
SELECT id, LAG(age, 1, 0) OVER w, AVG(pay) OVER (ORDER BY id ROWS 1 PRECEDING) FROM staff WINDOW w AS (ORDER BY id)
SELECT who, DENSE_RANK() OVER (ORDER BY SUM(mark) DESC) AS r FROM marks GROUP BY who
WITH a AS (SELECT who, MAX(mark) m FROM marks GROUP BY who), b (n) AS (SELECT MIN(m) FROM a) SELECT who FROM a, b WHERE m > n
WITH RECURSIVE n AS (SELECT 1 AS i UNION ALL SELECT i + 1 FROM n WHERE i < 4) SELECT SUM(i) FROM n
SELECT name AS 姓名, age 年龄 FROM staff WHERE name = '张三'
INSERT INTO staff (name, age, pay, born) VALUES ('Ed', '19', 1.005, '2005-3-1'), ('Flo', 20.5, DEFAULT, NULL)
INSERT INTO staff (id, name) VALUES (9, 'Ed'); INSERT INTO staff (name) VALUES ('Flo')
INSERT INTO staff (name, age) VALUES ('Ed', 0)
INSERT INTO staff (name, code) VALUES ('Ed', 'ABCDE')
INSERT INTO staff (name, dept) VALUES ('Ed', 9)
INSERT INTO staff (age) VALUES (3)
INSERT INTO dept VALUES (5, 'it', 1)
INSERT INTO dept VALUES (5, 'Law')
INSERT dept SET id = 5, title = 'Law'
INSERT INTO marks SELECT id, 'pe', age * 1.5 FROM staff WHERE age > 26
INSERT INTO marks VALUES (1, 'db', 5) ON DUPLICATE KEY UPDATE mark = mark + VALUES(mark)
INSERT INTO marks VALUES (1, 'db', 5) ON CONFLICT (who, course) DO UPDATE SET mark = marks.mark + EXCLUDED.mark
REPLACE INTO marks VALUES (1, 'db', 5)
UPDATE staff SET pay = pay * 1.075, age = age / 4 WHERE dept = 1
UPDATE staff SET age = age + 1, pay = age WHERE name = 'BO' OR id = 1
UPDATE staff SET age = 5 AND pay = 100.1 WHERE id = 1
UPDATE staff s JOIN dept d ON s.dept = d.id SET s.pay = d.budget, d.title = LOWER(d.title) WHERE s.id = 1
UPDATE staff, dept SET pay = 1 WHERE dept = dept.id AND title = 'IT'
UPDATE staff s SET pay = budget FROM dept d WHERE d.id = s.dept
UPDATE marks SET mark = mark + 5 WHERE mark < (SELECT AVG(mark) FROM marks)
UPDATE marks SET mark = 0 WHERE mark < (SELECT a FROM (SELECT AVG(mark) AS a FROM marks) x)
UPDATE staff SET pay = (SELECT SUM(mark) FROM marks WHERE who = staff.id) ORDER BY id DESC LIMIT 3
DELETE FROM dept WHERE title = 'sales' OR id = 2
DELETE m FROM marks m JOIN staff s ON s.id = m.who WHERE s.age = 30
DELETE FROM marks USING staff WHERE staff.id = who AND age > 40
DELETE FROM marks m WHERE m.mark IS NULL
TRUNCATE TABLE marks
BEGIN; DELETE FROM marks; ROLLBACK; SELECT COUNT(*) FROM marks
CREATE TABLE t (a INT(4) UNSIGNED NOT NULL AUTO_INCREMENT COMMENT 'x', b ENUM('m', 'f') DEFAULT 'f', PRIMARY KEY (a)) ENGINE=InnoDB AUTO_INCREMENT=7 DEFAULT CHARSET=utf8mb4; INSERT INTO t (b) VALUES ('M'), (DEFAULT); SELECT * FROM t ORDER BY b
CREATE TABLE t (a INT NOT NULL, b VARCHAR(3) DEFAULT 'x', c NUMERIC(4, 1), CONSTRAINT k PRIMARY KEY (a), CONSTRAINT f FOREIGN KEY (a) REFERENCES dept (id) ON DELETE CASCADE, CHECK (c BETWEEN 0 AND 100)); INSERT INTO t (a, c) VALUES (3, 1.25); SELECT * FROM t
CREATE TABLE t AS SELECT who, AVG(mark) AS a FROM marks GROUP BY who; SELECT * FROM t
CREATE VIEW v (n, t) AS SELECT name, title FROM staff JOIN dept ON dept = dept.id; SELECT t FROM v WHERE n = 'BO'
CREATE UNIQUE INDEX i ON staff (age DESC)
CREATE INDEX i ON staff (age, name); SELECT 1
ALTER TABLE dept ADD floor INT NOT NULL DEFAULT 2, ADD COLUMN tel CHAR(3), DROP COLUMN budget
ALTER TABLE dept ADD floor INT NOT NULL AFTER id, MODIFY budget INT, CHANGE title label VARCHAR(30)
ALTER TABLE dept ALTER COLUMN budget TYPE INT, ALTER title SET DEFAULT 'x'
ALTER TABLE dept RENAME COLUMN id TO no; DELETE FROM dept WHERE no = 1
ALTER TABLE marks ADD CONSTRAINT c CHECK (mark > 70)
ALTER TABLE marks ADD CONSTRAINT f FOREIGN KEY (who) REFERENCES dept (id); INSERT INTO marks VALUES (7, 'x', 1)
DROP TABLE dept
